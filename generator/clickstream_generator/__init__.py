"""A model shop and its visitors. It knows nothing of the warehouse.

    from clickstream_generator.profile import Profile
    from clickstream_generator.world import World

    for topic, messages in World(Profile(seed=7)).day(0).batches():
        ...

Nothing is imported here, so that reading a profile does not load NumPy and Arrow.
"""
