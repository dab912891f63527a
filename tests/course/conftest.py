def pytest_addoption(parser):
    parser.addoption(
        "--rewrite-lessons",
        action="store_true",
        help="Replace each output that differs, unless it holds `...`. Then read the diff against the prose.",
    )
