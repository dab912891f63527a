{{ config(alias='experiment_results', materialized='rebuilt', order_by='experiment, variant') }}
{{ behind_the_gate() }}

with paid as ({{ paid_orders() }}),

bought as ({{ first_purchases() }}),

owners as ({{ cookie_owners() }}),

-- A server may send an exposure with a login and no cookie. That is the user whose cookie last had the login.
logins as (
    select login_id, argMax(owners.user_id, (last_seen_at, owners.user_id)) as login_user
    from {{ ref('dds_login') }} as seen
    inner join owners on seen.client_id = owners.client_id
    group by login_id
),

-- A person is a known user, else a cookie.
exposed as (
    select
        experiment,
        coalesce(
            'user ' || owners.user_id, 'cookie ' || exposures.client_id,
            'user ' || logins.login_user, 'user ' || exposures.login_id
        ) as person,
        if(min(variant) = max(variant), min(variant), '(mixed)') as arm,
        min(exposed_at) as first_exposed_at
    from {{ ref('dds_exposure') }} as exposures
    left join owners on exposures.client_id = owners.client_id
    left join logins on exposures.login_id = logins.login_id
    group by experiment, person
),

customers as (
    select
        coalesce('user ' || paid.user_id, 'user ' || owners.user_id, 'cookie ' || bought.client_id) as person,
        groupArray((paid.created_at, ifNull(paid.paid_revenue, 0))) as orders
    from paid
    left join bought on paid.order_id = bought.order_id
    left join owners on bought.client_id = owners.client_id
    group by person
),

facts as (
    select
        experiment, arm, 1 as n_people,
        tupleElement(arrayFilter(placed -> placed.1 >= first_exposed_at, customers.orders), 2) as amounts,
        false as is_named_control, cast(null, 'Nullable(Float64)') as weight
    from exposed
    left join customers on exposed.person = customers.person

    union all

    -- A planned variant that nobody saw is the most skewed of all.
    select trimBoth(experiment), trimBoth(variant), 0, [], lower(is_control) in ('true', 'yes', '1'), planned_share
    from {{ ref('experiments') }}
    where trimBoth(variant) != '' and trimBoth(experiment) in (select experiment from {{ ref('dds_exposure') }})
),

variants as (
    select
        experiment,
        arm,
        arm != '(mixed)' as is_pure,
        sum(n_people) as people,
        countIf(notEmpty(amounts)) as buyers,
        sum(arraySum(amounts)) as revenue,
        row_number() over (
            partition by experiment order by not max(is_named_control), lower(arm) != 'control', not is_pure, arm
        ) = 1 and is_pure as is_control,
        if(count(max(weight)) over test = sum(is_pure) over test, ifNull(max(weight), 0), is_pure) as share
    from facts
    group by experiment, arm
    window test as (partition by experiment)
),

compared as (
    select
        *,
        sumIf(people, is_control) over test as control_people,
        sumIf(buyers, is_control) over test as control_buyers,
        sumIf(people, is_pure) over test * share / sum(share) over test as expected,
        if(is_pure and not is_control and control_buyers > 0 and people > 0, buyers / people, null)
        / (control_buyers / control_people) as ratio,
        -- Katz's interval for a ratio of two proportions, which is symmetric in its logarithm.
        exp(1.959963984540054 * sqrt(1 / nullIf(buyers, 0) - 1 / people + 1 / control_buyers - 1 / control_people))
            as spread
    from variants
    window test as (partition by experiment)
),

-- Pearson's test of the split. For whole degrees of freedom, the tail of chi-squared is a finite sum.
tested as (
    select
        *,
        greatest(sumIf(pow(people - expected, 2) / expected, expected > 0) over test / 2, 1e-300) as half,
        greatest(toInt64(countIf(expected > 0) over test) - 1, 0) as freedom,
        if(freedom = 0, null, if(freedom % 2 = 1, erfc(sqrt(half)), 0) + arraySum(arrayMap(
            n -> exp((freedom / 2 - n) * log(half) - half - lgamma(freedom / 2 - n + 1)),
            range(1, least(intDiv(freedom, 2), 100) + 1)
        ))) as tail
    from compared
    window test as (partition by experiment)
)

select
    experiment,
    arm as variant,
    toBool(is_control) as is_control,
    people,
    buyers,
    revenue,
    ratio - 1 as lift,
    ratio / spread - 1 as lift_low,
    ratio * spread - 1 as lift_high,
    -- Floats that are summed in another order differ in their last digits.
    if(freedom > 200, null, round(tail, 9)) as split_p_value,
    toBool(ifNull(split_p_value < 0.001, false)) as is_skewed
from tested
