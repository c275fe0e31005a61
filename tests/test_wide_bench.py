from tests.bench.wide.rows import all_rows, lacking_rows


def test_the_wide_benchmark_has_a_row_for_every_route_operation_and_action(db):
    assert lacking_rows() == []


def test_no_two_of_its_rows_have_one_name():
    names = [row.name for row in all_rows()]

    assert [name for name in names if names.count(name) > 1] == []
