from typing import Any

from django.core.management.base import CommandError, CommandParser

from ...building.pruning import prune_builds
from ...building.publishing import publish
from ...building.rebuild import rebuild
from ...building.sharing import PartFailed
from ...models import Build
from ..base import RecommenderCommand


class Command(RecommenderCommand):
    help = "Build the recommender from all events and publish it. Needs no worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--refit", action="store_true", help="fit the blend even if it is fresh"
        )
        parser.add_argument("--force", action="store_true", help="publish even if held back")

    def handle(self, *, refit: bool, force: bool, **options: Any) -> None:
        try:
            build = rebuild(refit=refit, progress=self.show_progress)
        except (OSError, PartFailed) as error:
            raise CommandError(f"The rebuild failed, and changed nothing: {error}") from error
        if build.status == Build.Status.HELD:
            if not force:
                raise CommandError(
                    f"{build} was held back. {build.problem} Use --force to publish it anyway."
                )
            publish(build)
        prune_builds()
        report = build.report
        if dropped := [f"{n:,} {rule}" for rule, n in report["dropped"].items() if n]:
            self.say(f"Left out as noise: {', '.join(dropped).replace('_', ' ')}.")
        outcome = "is live" if build.published else "was overtaken by a newer one"
        self.say(
            f"{build} {outcome}: {report['events']:,} events, {report['shoppers']:,} shoppers and "
            f"{report['items']:,} items in {build.seconds:.1f} s."
        )

    def show_progress(self, done: float, step: str) -> None:
        self.say(f"{done:4.0%} {step}")
