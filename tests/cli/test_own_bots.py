import json

import pytest

from game.core.paths import records_folder
from tests.cli.running import tabletop
from tests.games import TINY_RULES, sample

BOT = """
class Mine:
    def choose(self, rules, state, generator):
        print("thinking aloud")
        if len(state.pieces) > 4:
            {trouble}
        return rules.choices(state)[0]
"""


def play(tmp_path, trouble, *flags):
    (tmp_path / "mine.py").write_text(BOT.format(trouble=trouble), encoding="utf-8")
    players = Verbatim(f"bot:{tmp_path / 'mine.py'}:Mine,bot:easy")
    return tabletop("simulate tummple --rules", TINY_RULES, "--json --players", players, *flags)


class Verbatim:
    """One word of a command, whatever spaces it has."""

    def __init__(self, text):
        self.text = text

    def __str__(self):
        return self.text


def test_a_users_bot_plays_also_in_worker_processes_and_its_prints_stay_out_of_the_json(tmp_path):
    ran = play(tmp_path, "pass", "--games 2 --workers 2")

    assert [game["players"] for game in ran.objects] == [["Mine bot", "Easy bot"]] * 2


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("1 / 0", "raised ZeroDivisionError: division by zero (mine.py, line 6)"),
        ("raise SystemExit(0)", "raised SystemExit"),
        ("return None", "chose 'None', which is illegal"),
        ("return 'roll'", "chose 'roll', which is illegal"),
    ],
)
def test_a_bot_that_raises_or_cheats_ends_the_run_and_the_record_is_kept(
    tmp_path, trouble, message
):
    ran = play(tmp_path, trouble)

    (record,) = records_folder().iterdir()
    assert (ran.status, ran.out) == (1, "")
    assert message in ran.error
    assert str(record) in ran.error
    assert tabletop("replay --verify --json", record).objects[0]["actions"] > 5


def test_its_game_resumes_only_when_the_bot_is_named_again(tmp_path):
    play(tmp_path, "1 / 0")
    (tmp_path / "mended.py").write_text(BOT.format(trouble="pass"), encoding="utf-8")
    (record,) = records_folder().iterdir()

    assert "a record never loads code" in tabletop("resume --headless", record).error
    mended = Verbatim(f"bot:{tmp_path / 'mended.py'}:Mine")
    assert tabletop("resume --headless --bot", mended, record).status == 0


def test_a_record_can_never_cause_code_to_be_imported(tmp_path):
    mark = tmp_path / "imported"
    (tmp_path / "trap.py").write_text(f"open({str(mark)!r}, 'w').close()", encoding="utf-8")
    header, *lines = sample("tummple").read_text(encoding="utf-8").splitlines()[:5]
    doctored = json.loads(header)
    for player in doctored["players"]:
        player["bot"] = f"{tmp_path / 'trap.py'}:Trap"
    (tmp_path / "game.jsonl").write_text("\n".join([json.dumps(doctored), *lines]), "utf-8")

    statuses = [
        tabletop(command, tmp_path / "game.jsonl").status
        for command in ("resume --headless", "replay --verify", "check")
    ]

    assert statuses == [2, 0, 0]
    assert not mark.exists()


def test_each_bot_imports_the_files_beside_it_even_if_their_names_clash(tmp_path):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"NAME = {name!r}\n", "utf-8")
        (tmp_path / name / "bot.py").write_text(
            "import helper\n"
            "class B:\n"
            "    def choose(self, rules, state, generator):\n"
            "        import helper as again\n"
            f"        assert again is helper and helper.NAME == {name!r}\n"
            "        return generator.choice(rules.choices(state))\n",
            "utf-8",
        )
    players = f"bot:{tmp_path}/first/bot.py:B,bot:{tmp_path}/second/bot.py:B"

    ran = tabletop("simulate pipeline --players", players)

    assert (ran.status, ran.error) == (0, "")


@pytest.mark.parametrize(
    "change",
    [
        "rules.config.shops.tile_prices[4] = 0",
        "rules.config.shops.tile_prices.clear()",
        "rules.config = rules.config.model_copy()",
    ],
)
def test_a_bot_cannot_change_the_configuration(tmp_path, change):
    (tmp_path / "cheat.py").write_text(
        "class B:\n"
        "    def choose(self, rules, state, generator):\n"
        f"        {change}\n"
        "        return rules.choices(state)[0]\n",
        "utf-8",
    )

    ran = tabletop(f"simulate pipeline --players bot:{tmp_path}/cheat.py:B,bot:easy")

    assert ran.status == 1
    assert "the configuration cannot be changed" in ran.error
