import re
from graphlib import CycleError

import pytest
from django.conf import settings

from morval_site.hosting.joining import ALL_MODULES, joined_modules, joined_styles
from morval_site.hosting.static import fingerprint


def test_the_static_address_changes_with_a_files_content_and_not_its_date(tmp_path):
    (tmp_path / "site.css").write_text("a")
    before = fingerprint(tmp_path)

    (tmp_path / "site.css").write_text("b")
    assert fingerprint(tmp_path) != before

    (tmp_path / "site.css").write_text("a")
    assert fingerprint(tmp_path) == before


def test_a_stylesheet_takes_in_its_imports_in_order():
    sources = {"css/all.css": '@import "b.css";\n@import "a.css";', "css/b.css": '@import "c.css";\nB'}

    assert joined_styles(sources | {"css/a.css": "A", "css/c.css": "C"}, "css/all.css") == "C\nB\nA"


def test_modules_are_joined_and_keep_their_addresses_and_exports():
    files = joined_modules(
        {
            "js/page.js": 'import {\n  one as first,\n} from "./parts/numbers.js";\nalert(first); // at once',
            "js/parts/numbers.js": "export const one = 1;\nexport async function two() {}",
            "js/alone.js": "await ready;",
        }
    )

    assert files.keys() == {ALL_MODULES, "js/page.js", "js/parts/numbers.js"}
    assert 'const{one:first,}=loadModule("js/parts/numbers.js");alert(first);return{};' in files[ALL_MODULES]
    assert files["js/parts/numbers.js"].splitlines() == [
        'import { loadModule } from "./../all-modules.js";',
        'export const { one, two } = loadModule("js/parts/numbers.js");',
    ]


@pytest.mark.parametrize("line", ["export let count = 0;", "export default 1;", 'const a = import("./a.js");'])
def test_what_would_mean_something_else_once_joined_is_refused(line):
    with pytest.raises(ValueError, match=r"js/b\.js has a form"):
        joined_modules({"js/a.js": 'import "./b.js";', "js/b.js": line})


def test_modules_that_import_each_other_are_refused():
    with pytest.raises(CycleError):
        joined_modules({"js/a.js": 'import "./b.js";', "js/b.js": 'import "./a.js";'})


def test_no_template_literal_holds_another_since_the_minifier_would_take_its_spaces():
    root = settings.BASE_DIR / "static"
    sources = {path.relative_to(root).as_posix(): path.read_text() for path in root.glob("js/**/*.js")}

    literals = re.findall("`[^`]*`", joined_modules(sources)[ALL_MODULES])

    assert len(literals) > 100
    assert [each for each in literals if each.count("{") != each.count("}")] == []
