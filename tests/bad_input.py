"""What people paste, mistype or forge."""

MARKUP = '<script>"x"</script>'
BAD = (
    "",
    " \t",
    MARKUP,
    "{0} {who} { %s {{ 7 }} {% x %}",
    "a\0b",
    b"\xed\xa0\x80",  # a lone surrogate
    '"\\ud800"',
    "9" * 5000,
    "2147483648",
    "-1",
    "nan",
    "1e999",
    "²",
    "ß" * 60,  # fits a name, and is twice as long in capitals
    "x" * 30_000,
    "[" * 5000,
    '{"a": [1]}',
    "00000000-0000-0000-0000-000000000000",
)
