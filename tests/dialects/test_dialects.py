import pytest

from ntm.cli.dialect_examples import MARKED_SECRET, failed_examples
from ntm.dialects.files import BUILT_IN, files_in, load_dialect, load_rulebook
from ntm.dialects.schema import Examples, pattern_problem
from ntm.yaml_file import FileError
from tests.support.printing import leaked_pieces
from tests.support.wire import SPLITS

each_dialect = pytest.mark.parametrize("path", files_in(BUILT_IN), ids=lambda path: path.stem)


@each_dialect
def test_examples(path):
    dialect = load_dialect(path)
    assert dialect.examples != Examples()
    assert not list(filter(pattern_problem, dialect.patterns()))
    assert not list(failed_examples(dialect.examples, load_rulebook(), str(path)))


@each_dialect
@pytest.mark.parametrize("split", SPLITS)
def test_no_piece_of_an_example_secret_is_ever_shown(path, split):
    for example in load_dialect(path).examples.masked:
        assert not leaked_pieces(MARKED_SECRET.sub(r"\1", example), MARKED_SECRET.findall(example), split), example


def test_a_wrong_example_is_reported():
    examples = Examples(lines={"prompt": ["no prompt"]}, read=["reload"], masked=["hostname «sw1»"], errors=["fine"])
    assert len(list(failed_examples(examples, load_rulebook()))) == 4


def test_a_users_dialect_adds_to_the_others(tmp_path):
    (tmp_path / "dialects").mkdir()
    own = tmp_path / "dialects" / "acme.yml"
    own.write_text("pagers: [{marker: '<<next>>', key: n}]\ncommands: {read: ['peek *']}\n")
    rules = load_rulebook(tmp_path)
    assert rules.marker("<<next>>").pager.key == "n" and rules.marker("--More--")
    assert str(rules.commands.classify("peek ports")) == "read"
    for number, (text, complaint) in enumerate(
        [
            ("prompts: ['(']", "mend the pattern"),
            ("errors: ['x*']", "empty line"),
            ("errors: ['^$']", "empty line"),
            ("errors: ['(?P<a>x)y', '(?P<a>z)y']", "clash"),
            ("\npromts: []", "line 2.*prompts"),
            ("masks: [{when: [a], pattern: 'a b'}]", "group"),
        ]
    ):
        own = own.rename(own.with_name(f"{number}.yml"))
        own.write_text(text)
        with pytest.raises(FileError, match=complaint):
            load_rulebook(tmp_path)
