"""The models that the settings choose, for the service and its worker alike."""

from typing import TYPE_CHECKING

from api.settings import Settings
from graph.errors import Unavailable

if TYPE_CHECKING:
    from extraction.claims.assist import Assistant


def assistant_for(settings: Settings) -> "Assistant | None":
    from extraction.claims.assist import Assistant

    if not settings.assist_model:
        return None
    key = settings.assist_key.get_secret_value() if settings.assist_key else None
    return Assistant(settings.assist_url, settings.assist_model, key, settings.assist_timeout)


def prepare_judge(settings: Settings) -> Unavailable | None:
    """Why there is none, if so. The service then still runs, and passes nothing that needs it."""
    from extraction.models.endpoint import Endpoint
    from extraction.models.judge.remote import RemoteJudge
    from extraction.models.judge.running import appoint, judge

    if model := settings.judge_model:
        key = settings.judge_key.get_secret_value() if settings.judge_key else None
        endpoint = Endpoint("judge", settings.judge_url, model, key, settings.judge_timeout)
        appoint(RemoteJudge(endpoint))
    try:
        judge()
    except Unavailable as error:
        return error
    return None
