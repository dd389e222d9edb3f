"""The seeds, and proof that they can fail: each of these faults, put back, is found."""

import re

import pytest

from ntm.dialogue import doubts
from ntm.dialogue.state import State
from ntm.masking.cuts import Cuts
from ntm.service import fleet
from ntm.sessions.input import answering, readiness, typist
from ntm.sessions.record import Record
from tests.simulation.referee import Violation
from tests.simulation.run import check, has_key_for_all

SEEDS, PART = 2000, 250


# Each of these found a fault that is too rare for the first 2,000.
RARE_SEEDS = [
    7044,
    9395,
    10334,
    10643,
    11429,
    17366,
    27395,
    47806,
    48881,
    54659,
    55251,
    57946,
    64658,
    75057,
    75117,
    84019,
    92757,
    100803,
    102221,
    104653,
    108271,
    111916,
    121834,
    135296,
    137298,
    154063,
    160151,
    160781,
    172460,
    172895,
    181050,
    196389,
]


@pytest.mark.parametrize("seed", RARE_SEEDS)
def test_a_rare_seed(seed):
    check(seed)


@pytest.mark.parametrize("first", range(0, SEEDS, PART))
def test_seeds(first):
    for seed in range(first, first + PART):
        try:
            check(seed)
        except Exception as error:
            error.add_note(f"Replay it: .venv/bin/python -m tests.simulation {seed}")
            raise


def test_some_seed_times_out_after_the_key_for_all_and_stops_the_listing():
    course = re.compile(r"<- b'[acr]'(?:(?!<-).)*state=running(?:(?!<-).)*<- b'\\x03'.*-> '\^C", re.DOTALL)
    for seed in filter(has_key_for_all, range(SEEDS)):
        check(seed, story := [])
        if course.search("\n".join(story)):
            return
    pytest.fail("none does")


def enter_follows_every_answer(patch):
    patch.setattr(typist, "fit_answer", lambda text, *_, enter, **__: answering.Answer(text, enter))


def enter_answers_an_unseen_question(patch):
    patch.setattr(readiness, "check_question_was_shown", lambda *_: None)


def quiet_takes_a_line(patch):
    checked = readiness.check_ready_for_line
    patch.setattr(
        readiness,
        "check_ready_for_line",
        lambda session, status, *rest: status.state is State.QUIET or checked(session, status, *rest),
    )


def a_fleet_goes_on_after_a_guess(patch):
    patch.setattr(fleet, "_reason_to_hold", lambda outcome: "rejected it" if outcome.rejected else None)


def a_repainted_prompt_ends_the_reply(patch):
    patch.setattr(doubts, "_DOUBTS", [doubt for doubt in doubts._DOUBTS if doubt is not doubts.echo_is_missing])


def a_message_parts_a_secret_from_its_name(patch):
    patch.setattr(Cuts, "note_message", lambda *_: None)


def each_own_key_is_audited(patch):
    patch.setattr(Record, "add_own_key", lambda record, event: record.add(event, "sent", "ntm"))


@pytest.mark.parametrize(
    ("put_back", "finding"),
    [
        (enter_follows_every_answer, "1: Enter at a one-key question"),
        (enter_answers_an_unseen_question, "1: nobody asked for '\\r'"),
        (quiet_takes_a_line, "went out before the last reply"),
        (a_fleet_goes_on_after_a_guess, "2: a fleet got"),
        (a_repainted_prompt_ends_the_reply, "3: state=prompt is not true"),
        (each_own_key_is_audited, "4: ntm's own keys flood the audit"),
        (a_message_parts_a_secret_from_its_name, "6: a secret has reached a reply"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_fault_that_is_put_back_is_found(monkeypatch, put_back, finding):
    put_back(monkeypatch)
    for seed in range(SEEDS):
        try:
            check(seed)
        except Violation as violation:
            if finding in str(violation):
                return
    pytest.fail("no seed found it")
