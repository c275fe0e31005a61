"""The referee's own picture under the map. Players get none of it, the parts that they have found, or all of it."""

from collections.abc import Iterator
from hashlib import blake2b
from io import BytesIO
from uuid import UUID

from django.urls import reverse
from PIL import Image, ImageDraw, ImageFilter

from campaigns.access import require_referee
from campaigns.jobs.services import Result, Work, job
from campaigns.log.changes import column_changes
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Campaign, Member, PictureShown
from campaigns.not_found import get_or_not_found
from campaigns.pictures.services import EncodedPicture, as_webp, encode_picture, store_picture
from campaigns.travel.models import Location
from encounters.travel.atlas import Atlas
from encounters.travel.chart import WIDTH, Chart, Point
from encounters.travel.editing import REGION_ENTRY
from rules.recent import RecentCache

MAX_SIDE_PIXELS = 2400
# How far from a found place, and from a known way, the picture shows. The map is `WIDTH` across.
AROUND_A_PLACE, BESIDE_A_WAY = 50, 18
BLANK = (226, 211, 178)  # the colour of all the rest

_masked = RecentCache(8)


@job("pictures")
def prepare_picture(work: Work, shown: str) -> Result:
    with work.upload() as file:
        set_picture(work.member, work.key, shown, encode_picture(file, MAX_SIDE_PIXELS))
    return Result(url=reverse("region", args=[work.member.campaign_id]), message="The picture is under the map.")


def set_picture(
    by: Member, key: UUID, shown: str, picture: EncodedPicture | None = None, *, remove: bool = False
) -> None:
    """Say how much of the picture players get, and perhaps replace or remove it."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        campaign = member.campaign
        picture_id = None if remove else campaign.region_picture_id
        if picture:
            picture_id = store_picture(campaign, picture).pk
        is_public = {shown, campaign.region_picture_shown} != {PictureShown.NONE}
        if changes := column_changes(campaign, region_picture_id=picture_id, region_picture_shown=shown):
            story = plain_story("The region's picture is changed")
            yield Outcome(REGION_ENTRY, story if is_public else story.secret(), changes)

    record(by, key, decide)


def picture_version(chart: Chart) -> str:
    """Return what names the picture as an atlas's viewer gets it, or an empty string if they get none."""
    atlas = chart.atlas
    shown = PictureShown.ALL if atlas.sees_all else atlas.campaign.region_picture_shown
    if not chart.has_picture or shown == PictureShown.NONE:
        return ""
    parts = _found_parts(chart) if shown == PictureShown.FOUND else None
    return blake2b(repr((atlas.campaign.region_picture_id, parts)).encode(), digest_size=8).hexdigest()


def picture_for(chart: Chart) -> bytes:
    """Return the picture that `picture_version` names."""
    campaign = chart.atlas.campaign

    def stored() -> bytes:
        return bytes(get_or_not_found(campaign.pictures, pk=campaign.region_picture_id).content)

    if chart.atlas.sees_all or campaign.region_picture_shown == PictureShown.ALL:
        return stored()
    return _masked(picture_version(chart), lambda: _only_found_parts(stored(), chart))


def _found_parts(chart: Chart) -> tuple[list[Point], list[list[Point]]]:
    atlas = chart.atlas
    return [chart.point_of(each) for each in atlas.places.values()], [chart.curve(each) for each in atlas.ways.values()]


def _mask(chart: Chart) -> Image.Image:
    """Return which points of the drawing are near what its viewer has found."""
    mask = Image.new("L", (WIDTH, chart.height))
    pen, (places, ways) = ImageDraw.Draw(mask), _found_parts(chart)
    for place in places:
        pen.circle(place, AROUND_A_PLACE, fill=255)
    for curve in ways:
        pen.line(curve, fill=255, width=2 * BESIDE_A_WAY, joint="curve")
    return mask


def _only_found_parts(content: bytes, chart: Chart) -> bytes:
    """Return a picture whose other pixels are overwritten. Its edge fades inwards, so none of them is blended in."""
    mask = _mask(chart)
    soft = mask.filter(ImageFilter.BoxBlur(5)).point(lambda value: max(0, 2 * value - 255))
    soft = Image.composite(soft, mask, mask)
    with Image.open(BytesIO(content), formats=["WEBP"]) as opened:
        picture = opened.convert("RGB")
    blank = Image.new("RGB", picture.size, BLANK)
    return as_webp(Image.composite(picture, blank, soft.resize(picture.size, Image.Resampling.NEAREST)))


def given_away(campaign: Campaign, referees: Atlas) -> list[Location]:
    """Return the unfound places that lie on what players get of the picture, which may show them."""
    unfound = [each for each in referees.places.values() if not referees.is_found(each)]
    if not (unfound and campaign.region_picture_id) or campaign.region_picture_shown == PictureShown.NONE:
        return []
    if campaign.region_picture_shown == PictureShown.ALL:
        return unfound
    chart = Chart(Atlas(campaign, sees_all=False))
    mask = _mask(chart)
    spots = ((each, chart.point_of(each)) for each in unfound)
    return [each for each, (x, y) in spots if mask.crop((x - 10, y - 10, x + 10, y + 10)).getbbox()]
