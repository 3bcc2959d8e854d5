"""`tabletop config`"""

from game.cli.options import GameName, RulesList


def config(game_name: GameName, rules: RulesList = None) -> None:
    """Print the whole configuration in force, as YAML that --rules accepts."""
    from game.catalog import find_game
    from game.core.config import config_yaml, load_config

    print(config_yaml(load_config(find_game(game_name), rules or ())), end="")
