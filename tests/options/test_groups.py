import inspect
import runpy

import pytest
from support import ROOT, iris

import mdscli
from mdscli.cli.main import mdscli as command_line
from mdscli.options import Options, commands


@pytest.mark.parametrize(
    "name, value",
    [
        ("point_stress", "no"),
        ("header", "false"),
        ("starts", 2.0),
        ("threads", True),
        ("seed", 10**23),
        ("features", [1.5]),
        ("metric", ["cosine"]),
        ("where", [3]),
        ("ids", 0),
        ("minkowski_p", float("nan")),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(name, value):
    with pytest.raises(mdscli.UsageError, match=name.replace("_", "-")):
        mdscli.embed(iris(), **{name: value})


def test_text_and_python_values_mean_the_same():
    as_text = {"k": "3", "method": "NMDS", "memory": "2M", "transform": ("sqrt",), "skip_lines": "2,4"}
    as_values = {"k": 3, "method": "nonmetric", "memory": 2**21, "transform": "sqrt", "skip_lines": [2, 4]}
    assert Options.of(as_text) == Options.of(as_values)


def test_defaults_that_are_spelt_out_choose_nothing():
    assert Options.of({"no_id": False, "transform": [], "metric": None}) == Options()


@pytest.mark.parametrize("name", ["distance", "embed"])
def test_both_faces_have_every_option(name):
    function, declared = getattr(mdscli, name), getattr(commands, name.upper())
    for option in declared:
        assert option.name in inspect.signature(function).parameters
        assert f"\n{option.name} : " in function.__doc__
        assert option.name in {parameter.name for parameter in command_line.get_command(None, name).params}


def test_the_keyword_types_are_up_to_date(capsys):
    runpy.run_path(str(ROOT / "scripts" / "keyword_types.py"))
    assert (ROOT / "mdscli/api/python/keyword_types.py").read_text() == capsys.readouterr().out, "run `make keywords`"
