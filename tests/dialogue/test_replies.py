"""Faults that tools in this field have had, each fed whole, byte by byte and at random splits."""

import pytest

from tests.support.wire import SPLITS, Wire

LOG = "*Mar 1 10:00:01: %LINK-3-UPDOWN: Gi0/1 down"


@pytest.fixture(params=SPLITS)
def wire(request):
    return Wire(request.param)


def test_a_banner_is_no_prompt(wire):
    wire.say("\r\n##########")
    assert wire.after(0.3) == "running"
    wire.say("\r\n# lab #")
    assert wire.after(0.3) == "running"
    wire.at("\r\n\r\nsw1>")
    assert (wire.lines, wire.sent) == (["", "##########", "# lab #", ""], "")


@pytest.mark.parametrize("look_alike", ["[V200R009C00SPC500]", "[other]", "Flags: <Sync RSync>", "<b>", "r2#"])
def test_output_with_the_shape_of_a_prompt(wire, look_alike):
    wire.at("<sw1>").run("dis cur", f"dis cur\r\n{look_alike}")
    assert wire.after(0.5) == "running"
    wire.at("\r\n#\r\nreturn\r\n<sw1>")
    assert wire.output == [look_alike, "#", "return"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("north-campus-access-switch-7#", "north-campus-access-(config)#"),
        ("sw1>", "sw1#"),
        ("sw1#", "sw1_config_epon0/1:6#"),
        ("<sw1>", "[~sw1-GigabitEthernet0/0/1]"),
        ("HRP_A<fw1>", "HRP_A[fw1]"),
        ("ops@r1> ", "ops@r1# "),
        ("EcoSGE:1:> ", "EcoSGE:2:system.terminal# "),
        ("[admin@gw1] > ", "[admin@gw1] /ip address> "),
        ("ops@host:~$ ", "ops@host:/etc$ "),
        ("core01 tnsr# ", "core01 tnsr(config)# "),
        ("DGS-3420:user#", "DGS-3420:admin#"),
    ],
)
def test_a_mode_of_a_known_prompt_adds_no_wait(before, after):
    wire = Wire().at(before)
    wire.type("go\r")
    wire.say(f"go\r\n{after}")
    assert wire.after(0) == "prompt"


def test_a_rename(wire):
    assert wire.at("sw1(config)#").run("hostname edge9", "hostname edge9\r\nedge9(config)#") == "prompt"
    wire.run("end", "end\r\nedge9#")
    assert wire.dialogue.prompt == "edge9#"


def test_a_prompt_cut_from_the_left(wire):
    wire.at("\r\n\r\r\r\r<ery-long-branch-office-name] > ")


def test_a_repainted_prompt(wire):
    wire.at("[ops@gw1] > ").type("/export\r")
    wire.say("\r[ops@gw1] > ")
    assert wire.soon() == "running"
    wire.say("/export\r\n\r[ops@gw1] > /export\r\n# header\r\n")
    assert wire.after(3) == "running"
    wire.at("/ip address\r\n\r\r\r[ops@gw1] > ")
    assert wire.output == ["# header", "/ip address"]


@pytest.mark.parametrize("start", ["", "write", "write\r\n", "write\r\nBuilding configuration...", "write\r\n!!.!"])
def test_silence_is_not_the_end(wire, start):
    wire.at("sw1#").run("write", start)
    assert wire.after(20) == "running"
    wire.at("write\r\n"[len(start) :] + "[OK]\r\nsw1#")
    assert wire.output[-1].endswith("[OK]")


def test_a_log_line_after_the_prompt(wire):
    assert wire.at("sw1#").run("show clock", f"show clock\r\n10:00\r\nsw1#\r\n{LOG}\r\n") == "prompt"
    assert wire.output == ["10:00", "sw1#", LOG]
    assert wire.run("show clock", "show clock\r\n10:01\r\nsw1#") == "prompt"
    wire.say("\r\na message in no known form\r\n")
    assert wire.soon() == "prompt"


def test_a_log_line_and_a_prompt_before_the_echo(wire):
    wire.at("sw1#").run("show clock", "show clock\r\n10:00\r\nsw1#")
    wire.run("show clock", f"\r\n{LOG}\r\nsw1#")
    assert wire.after(5) == "running"
    wire.at("show clock\r\n10:01\r\nsw1#")


def test_a_log_line_after_a_question(wire):
    wire.at("sw1#").run("reload", f"reload\r\nProceed with reload? [confirm]\r\n{LOG}\r\n")
    assert wire.after(1) == "question"


def test_free_text(wire):
    notice = "Enter TEXT message.  End with the character '^'."
    assert wire.at("sw1(config)#").run("banner motd ^", f"banner motd ^\r\n{notice}\r\n") == "input"
    assert wire.run("hi", "hi\r\n") == wire.run("", "\r\n") == wire.run("Sure? [y/n]", "Sure? [y/n]\r\n") == "input"
    assert wire.run("^", "^\r\n") == "running"
    wire.at("sw1(config)#")


def test_input_that_scrolls_sideways(wire):
    wire.at("sw1#").run("show file alpha bravo", "show file alp" + "\b" * 13 + "$le alpha bravo\r\nok\r\nsw1#")
    assert (wire.soon(), wire.output) == ("prompt", ["ok"])


@pytest.mark.parametrize("wrap", [" \r", " \x1b[1D"])
def test_input_that_wraps(wire, wrap):
    command = "x" * 250
    wire.at("sw1#").run(command, f"{command[:196]}{wrap}{command[196:]}\r\nok\r\nsw1#")
    assert wire.lines == [f"sw1#{command}", "ok"]


@pytest.mark.parametrize(
    ("asked", "state"),
    [
        ("{ <cr>|backplane<K> }:", "question"),
        ("(ops@sw1) Enter PASSCODE: ", "secret"),
        ("Proceed with reload? [confirm]", "question"),
        ("Reboot, yes? [y/N]: \r\n", "question"),
        ("> ", "input"),
    ],
)
def test_known_questions_are_reported_at_once(wire, asked, state):
    assert wire.at("olt1#").run("display version", f"display version\r\n{asked}") == state


@pytest.mark.parametrize(
    ("asked", "state"),
    [("Sure? [y/n]: \r\n", "question"), ("Far end: ", "question"), ("half a line", "quiet")],
)
def test_less_certain_endings_take_a_pause(wire, asked, state):
    assert wire.at("sw1#").run("go", f"go\r\n{asked}") == "running"
    assert wire.after(2) == state and wire.is_guess


def test_a_device_with_no_dialect(wire):
    wire.say("Welcome\r\nREADY~ ")
    assert wire.after(2.1) == "quiet"
    assert wire.run("status", "status\r\nfine\r\nREADY~ ") == "prompt"
    assert wire.run("slow", "slow\r\n") == wire.after(30) == "running"


def test_a_device_that_does_not_echo(wire):
    wire.at("box> ").run("status", "\r\nfine\r\nbox> ")
    assert wire.after(1) == "prompt"
    assert wire.run("status", "\r\nfine\r\nbox> ") == "prompt"


def test_a_pause_that_was_taken_for_a_prompt_is_forgotten(wire):
    wire.at("sw1#").run("show x", "show x\r\n[section]")
    assert wire.after(1.5) == "prompt"
    wire.say("\r\nmore\r\n")
    assert wire.after(5) == "running"
    wire.at("sw1#")
    assert wire.run("show x", "show x\r\n[section]") == "running"


def test_a_slow_link_is_given_longer():
    wire = Wire().at("sw1#")
    wire.type("show history\r")
    for character in "show history\r\n  old\r\nsw1#show clock\r\nsw1#":
        assert wire.after(0.033) == "running"
        wire.say(character)
    assert wire.after(0.3) == "prompt"


@pytest.mark.parametrize(
    ("marker", "erasure"),
    [
        ("\x1b[7m--More--\x1b[m\x07", "\r\x1b[K"),
        (" --More-- ", "\b" * 9 + " " * 8 + "\b" * 9),
        (" --More-- \0", "\b" * 10 + " " * 10 + "\b" * 10),
        ("  ---- More ----", "\x1b[42D" + " " * 42 + "\x1b[42D"),
        ("---- More ( Press 'Q' to break ) ----", "\x1b[37D" + " " * 37 + "\x1b[37D"),
        ("---(more 83%)---", "\r" + " " * 40 + "\r"),
        ("More: <space>,  Quit: q or CTRL+Z, One line: <return> ", "\r" + " " * 60 + "\r"),
        ("-- [Q quit|D dump|down]", "\r\x1b[K"),
        ("<--- More --->", "\r\n"),
        ("--More--", "\r\n\x1b[A\x1b[2K"),
        ("--More--", ""),
    ],
)
def test_pagers_leave_no_trace(wire, marker, erasure):
    wire.at("sw1#").run("show", f"show\r\na\r\n{marker}")
    assert wire.turn() == " "
    wire.say(f"{erasure} b\r\n\r\n{marker}")
    wire.turn()
    wire.at(f"{erasure}c\r\nsw1#")
    assert wire.output == ["a", " b", "", "c"]


@pytest.mark.parametrize("log_comes_first", [True, False])
def test_a_pager_in_mid_line_and_a_log_line(wire, log_comes_first):
    wire.at("sw1#").run("show", "show\r\nmask 255.0.0.0 g --More-- \0" + f"\r\n{LOG}\r\n" * log_comes_first)
    wire.turn()
    wire.say(f"\r\n{LOG}\r\n" * (not log_comes_first))
    wire.at("\b" * 10 + " " * 10 + "\b" * 10 + "w 192.0.2.1\r\nsw1#")
    assert wire.output == [LOG, "mask 255.0.0.0 gw 192.0.2.1"]


def test_a_marker_that_is_only_text_stays(wire):
    assert wire.at("sw1#").run("show", "show\r\n description --More--\r\nsw1#") == "prompt"
    assert wire.output == [" description --More--"]


@pytest.mark.parametrize("redraw", ["\r\n", "\x1b[H\x1b[J", "\x1b[2J\x1b[1;1H"])
def test_a_live_screen_is_quit_when_a_page_repeats(wire, redraw):
    footer = "CTRL+C ESC q Quit SPACE n Next Page p Previous Page r Refresh"
    wire.at("DES-1:admin#").run("show ports", f"show ports\r\n1 up\r\n2 up\r\n{footer}")
    while wire.turn() == " ":
        wire.say(f"{redraw}3 up\r\n4 down\r\n{footer}")
    wire.at("\r\nDES-1:admin#")
    assert (wire.output, wire.sent) == (["1 up", "2 up", "3 up", "4 down"], "  q")


def test_a_live_screen_with_moving_counters_is_quit_too(wire):
    footer = "-- [Q quit|D dump|C-z pause]"
    wire.at("[ops@gw1] > ").run("monitor", f"monitor\r\nrx: 1\r\n{footer}")
    assert wire.turn() == ""
    wire.say(f"\r\x1b[Arx: 22\x1b[K\r\n{footer}")
    assert wire.turn() == "q"
    assert wire.output == ["rx: 1", "rx: 22"]


def test_split_sequences_and_characters(wire):
    wire.at("r1#").run(
        "show", "show\r\nmtu 1500\x1b[m\r\ndescr \xd0\x94\0\n\x1b]0;title\x07x\n\r;;; \xc4\xee\xec\r\nr1#"
    )
    assert wire.output == ["mtu 1500", "descr Д", "x", r";;; \xc4\xee\xec"]


@pytest.mark.parametrize(("encoding", "text"), [("cp1251", "Дом"), ("gb2312", "端口")])
@pytest.mark.parametrize("split", SPLITS)
def test_other_encodings(split, encoding, text):
    wire = Wire(split, encoding=encoding).at("r1#")
    wire.run("show", f"show\r\n{text}\r\nr1#".encode(encoding))
    assert wire.output == [text]


def test_terminal_queries_are_answered(wire):
    wire.say("Welcome\r\n\x1b[6n\x1b[c\x1b[9999B\x1b[9999C\x1b[6n")
    assert wire.sent == "\x1b[2;1R\x1b[?1;2c\x1b[100;200R"


def test_rejections(wire):
    wire.at("sw1#").run("shw", "shw\r\n   ^\r\n% Invalid input detected at '^' marker.\r\n\r\nsw1#")
    assert wire.is_refused
    wire.run("show logging", "show logging\r\nBuffer:\r\n" + "% Invalid input detected\r\n" * 20 + "sw1#")
    assert not wire.is_refused
    wire.run("commit", "commit\r\n" + "checking\r\n" * 30 + "error: configuration check-out failed\r\nsw1#")
    assert wire.is_refused


@pytest.mark.parametrize("break_", ["\r\n", ""])
def test_a_log_line_in_the_middle_of_the_echo(wire, break_):
    assert wire.at("sw1#").run("write memory", f"write m{break_}{LOG}\r\nsw1#") == "running"
    wire.say("write memory\r\n")
    assert wire.after(30) == "running"
    wire.at("[OK]\r\nsw1#")


@pytest.mark.parametrize(
    ("command", "reply", "state"),
    [
        ("vlan 10", f"\r\n{LOG}vlan 10\r\nsw1(config-vlan)#", "prompt"),
        ("conf t", f"conf t\r\nsw1(config)#{LOG}\r\n", "prompt"),
        ("hostname e9", f"hostname e9\r\ne9(config)#\r\n{LOG}\r\n", "prompt"),
        ("debug ip icmp", "debug ip icmp\r\nsw1#\r\n" + f"{LOG}\r\n" * 200, "prompt"),
        ("reload", f"reload\r\nProceed with reload? [confirm]{LOG}\r\n", "question"),
        ("enable", f"enable\r\nPassword: {LOG}\r\n", "secret"),
        ("show", f"show\r\na\r\n --More-- {LOG}\r\n", "pager"),
        ("show", "show\r\na\r\n --More-- \r\nport 3 down\r\n", "pager"),
        ("show", "show\r\nok\r\nsw1#port 3 down\r\n", "quiet"),
        ("write", f"\r\n{LOG}\r\nsw1#", "running"),
        ("copy a b", "copy a b\r\nDownloading ####", "running"),
        ("traceroute x", "traceroute x\r\n  2  * ", "running"),
        ("banner motd", "banner motd\r\nEnter TEXT message. Type 'EOF' on its own line to end.\r\n", "input"),
    ],
)
def test_messages_at_awkward_moments(wire, command, reply, state):
    wire.at("sw1#").run(command, reply)
    assert wire.after(6) == state


def test_a_key_that_a_running_command_echoes(wire):
    wire.at("sw1#").run("write", "write\r\nBuilding configuration...\r\n")
    wire.type("q")
    wire.say("q")
    assert wire.after(10) == "running"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("X440.1 # ", "* X440.2 # "),
        ("FGT60E # ", "FGT60E (h1) # "),
        ("A:pe1# ", "*A:pe1>config>router# "),
        ("(Aruba7010) [mynode] #", "(Aruba7010) ^[mynode] (config) #"),
        ("ops@h ~ % ", "ops@h ~ % \x1b[K\x1b[170C[10:00]\x1b[177D"),
    ],
)
def test_other_makers_modes_need_only_a_short_silence(before, after):
    assert Wire().at(before).run("go", f"go\r\n{after}") == "prompt"


def test_an_editor_that_repaints_the_whole_line_for_each_key(wire):
    prompt, command = "[ops@gw1] > ", "/ip address print"
    wire.at(f"\r\r\r{prompt}".ljust(203) + f"\r{prompt}").type(f"{command}\r")
    for end in range(1, len(command) + 1):
        wire.say("\r" + f"{prompt}{command[:end]}".ljust(200) + f"\r{prompt}{command[:end]}")
    wire.say(f"\r\n\r{prompt}{command}\r\n 0 192.0.2.1/24\r\n\r\r\r" + prompt.ljust(200) + f"\r{prompt}")
    assert (wire.soon(), wire.lines) == ("prompt", [prompt + command, " 0 192.0.2.1/24"])
