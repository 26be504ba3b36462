"""What the lab's commands share: their flags, and how a result is put out."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import click
from attrs import frozen

from ruledsl.api.game import fresh_seed
from ruledsl.cli.shared import complain, load_game
from ruledsl.diagnostics import UsageError
from ruledsl.ir.program import Study
from ruledsl.lab.sizes import usual_games

if TYPE_CHECKING:
    from ruledsl.lab.document import Document
    from ruledsl.lab.trial import Trial

json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
report_option = click.option(
    "--report", type=click.Path(path_type=Path), metavar="FILE.html", help="Write a page of charts."
)


class Result(Protocol):
    def json(self) -> dict[str, Any]: ...

    def document(self) -> Document: ...


@frozen
class Flags:
    game: str
    settings: tuple[str, ...]
    house_rules: tuple[str, ...]
    kinds: tuple[str, ...]
    as_json: bool
    reactions: tuple[str, ...] = ()
    foul_rates: tuple[str, ...] = ()
    games: int | None = None
    seed: int | None = None
    jobs: int | None = None
    engine: str | None = None
    report: Path | None = None

    def trial(self, players: int | None) -> Trial:
        from ruledsl.lab.lineup import Wishes
        from ruledsl.lab.trial import Trial

        game = load_game(self.game, self.settings, self.house_rules, players).studied(Study.MEASURES)
        changes = [*(("--set", s) for s in self.settings), *(("--with", path) for path in self.house_rules)]
        arguments = (self.game, *(word for change in changes for word in change))
        return Trial(game, Wishes(self.kinds, self.reactions, self.foul_rates).seat(game), self.engine, arguments)

    def seed_and_games(self, trial: Trial) -> tuple[int, int]:
        return fresh_seed() if self.seed is None else self.seed, self.games or usual_games(trial.searches)

    def check_report(self) -> None:
        from ruledsl.lab import extras

        if self.report:
            extras.require("--report", "matplotlib")
            _check_report_path(self.report)

    def put_out(self, result: Result) -> None:
        try:
            if self.as_json:
                click.echo(json.dumps(result.json()))
            else:
                from ruledsl.lab import console

                console.show(result.document())
        finally:
            # Even if whatever read the output has gone.
            if self.report:
                _write_report(result.document(), self.report)


def _check_report_path(path: Path) -> None:
    """Before the run, so that a long one is not wasted, and a rules file is never written over."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"The report is a web page, so its name must end in .html, unlike `{path}`.")
    if not path.parent.is_dir():
        raise UsageError(f"Cannot write `{path}`: there is no folder `{path.parent}`.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError(f"Cannot write `{path}`. Choose another name or folder.")


def _write_report(document: Document, path: Path) -> None:
    from ruledsl.lab import page

    text = page.render(document)
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise OSError(error.errno, f"Cannot write `{path}`: {error.strerror}") from None
    complain(f"Wrote {path}. Open it in a web browser.")
