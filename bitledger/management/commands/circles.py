from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from django.core.management import CommandError
from django.db import Error as DatabaseError
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from bitledger.access import codes, hosts, terminal
from bitledger.circles import services
from bitledger.circles.entering import entered
from bitledger.circles.size_limit import MB
from bitledger.circles.stores import store
from bitledger.database import file
from bitledger.management.circle_option import find_circle
from bitledger.models import Circle, Device, Profile
from scoring.base.names import read_name
from scoring.management import base


class Command(base.Command):
    help = "Add, list and remove the circles that this server keeps beside the host's own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
        add = actions.add_parser("add", help="start a circle, and print its pairing link")
        add.add_argument("name", metavar="NAME", nargs="+")
        actions.add_parser("list", help="show each circle's slug, name, size and last use")
        actions.add_parser("invite", help="print a link with which one circle can be started")
        remove = actions.add_parser("remove", help="shut a circle now, and erase it in 30 days")
        remove.add_argument("slug", metavar="SLUG")
        restore = actions.add_parser("restore", help="bring back a circle that was deleted")
        restore.add_argument("slug", metavar="SLUG")

    def handle(self, *, action: str, **options: Any) -> None:
        match action:
            case "add":
                self.add(read_name(" ".join(options["name"])))
            case "list":
                self.show_list()
            case "invite":
                self.invite()
            case "remove":
                self.remove(find_circle(options["slug"]))
            case "restore":
                self.restore(options["slug"])

    def add(self, name: str) -> None:
        origins = hosts.last_origins()
        slug = services.start(name)
        self.say(f"Started {name} as the circle {slug}.")
        with entered(slug):
            code = codes.issue(from_first_use=True)
            self.stdout.write(terminal.invitation(code, origins, at_start=True))

    def show_list(self) -> None:
        for circle in Circle.objects.filter(is_ready=True).order_by("started_at"):
            cells = [circle.slug, *_described(circle)]
            if circle.deleted_at:
                cells.append(f"deleted, kept until {_day(circle.deleted_at + services.GRACE)}")
            self.stdout.write("\t".join(cells))
        for slug in sorted(services.unlisted_slugs()):
            cells = [slug, *_described(Circle(slug, timezone.now()))]
            self.stdout.write("\t".join([*cells, f"not listed: bitledger circles restore {slug}"]))

    def invite(self) -> None:
        self.say("This link starts one circle. It lapses after 30 days:")
        self.say(hosts.last_origins()[0] + reverse("start-invited", args=[services.invite()]))

    def remove(self, circle: Circle) -> None:
        services.delete(circle.slug)
        circle.refresh_from_db()
        assert circle.deleted_at
        self.say(
            f"Circle {circle.slug} is deleted. Until {_day(circle.deleted_at + services.GRACE)}, "
            f"this brings it back: bitledger circles restore {circle.slug}"
        )

    def restore(self, slug: str) -> None:
        if slug not in services.unlisted_slugs():
            circle = find_circle(slug)
            slug = circle.slug
            if not circle.deleted_at:
                raise CommandError(f"Circle {slug} is not deleted.")
        services.bring_back(slug)
        self.say(f"Circle {slug} is back, with its devices and links.")


def _described(circle: Circle) -> list[str]:
    """Its name, size and last use."""
    try:
        with entered(circle.slug):
            file.follow()
            name = Profile.objects.values_list("name", flat=True).first() or ""
            last_use = Device.objects.aggregate(last=Max("last_used"))["last"]
            size = store().size()
    except DatabaseError:
        return ["(cannot be read)", "?", "?"]
    return [name, f"{size / MB:.1f} MB", _day(last_use or circle.started_at)]


def _day(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d}"
