"""How alerts are being delivered. Destinations themselves are set only in the operator's file."""

from datetime import datetime
from enum import StrEnum

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.timed import Timed
from memory.alerts.destinations import Event, Format
from memory.alerts.state import Standing, retry

strawberry.enum(Event, name="AlertEvent", description="What an alert tells of.")
strawberry.enum(Format, name="AlertFormat", description="A signed webhook, or Slack's form.")


@strawberry.enum(description="OK: all is delivered. SENDING: some wait. FAILING: see `error`.")
class AlertState(StrEnum):
    OK = "OK"
    SENDING = "SENDING"
    FAILING = "FAILING"


@strawberry.type(description="One destination of one workspace's alerts. Its address is not shown.")
class AlertDestination(Timed):
    name: str = doc("As the operator named it.")
    workspace: str = doc("Whose alerts these are.")
    format: Format = doc("The form in which they are sent.")
    events: list[Event] = doc("What it is told of.")
    watch: list[str] = doc("The entities whose changes it is told of.")
    user: str | None = doc("Whose personal memories it is told of. Null if it is shared.")
    state: AlertState = doc("How delivery stands.")
    since: datetime = doc("From when it is told.")
    delivered: int = doc("How many alerts it has received.")
    last_delivered_at: datetime | None = doc("When it last received one.")
    waiting: int = doc("How many are queued. Beyond 500, more wait in the history.")
    failures: int = doc("How many attempts in a row have failed.")
    error: str | None = doc("Why the last attempt failed.")
    failing_since: datetime | None = doc("When the first of those attempts failed.")
    retry_at: datetime | None = doc("When it is next tried. Null if nothing holds it back.")

    @staticmethod
    def of(standing: Standing) -> "AlertDestination":
        destination, outbox = standing.destination, standing.outbox
        working = AlertState.SENDING if outbox.queue else AlertState.OK
        return AlertDestination(
            name=destination.name,
            workspace=standing.workspace,
            format=destination.format,
            events=list(destination.events),
            watch=list(destination.watch),
            user=destination.user,
            state=AlertState.FAILING if outbox.failures else working,
            since=outbox.started_at,
            delivered=outbox.delivered,
            last_delivered_at=outbox.delivered_at,
            waiting=len(outbox.queue),
            failures=outbox.failures,
            error=outbox.error,
            failing_since=outbox.failing_since,
            retry_at=outbox.retry_at,
        )


@strawberry.type
class AlertMutation(Root):
    @field
    def retry_alerts(
        self, destination: str | None = None, skip: bool = False
    ) -> list[AlertDestination]:
        """Tries a failing destination of this workspace again now, or all of them. For an admin.

        With `skip`, the alert that the named destination refuses is dropped for good.
        """
        destinations = self._context.connection.app.state.destinations
        retried = retry(self.service, destinations, self.session, destination, skip=skip)
        return list(map(AlertDestination.of, retried))
