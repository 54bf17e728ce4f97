"""Saved models, from version 1 to the newest."""

from nbviz.storage.migrations.specs import Json, search_behind, search_of, spec_of

_EARLIER = "earlier "


def _to_2(model: Json) -> Json:
    """Version 2 only added settings and kinds."""
    return model


def _to_3(model: Json) -> Json:
    """Words were split in one way, which version 3 marks in a text's type."""
    for column in model["columns"]:
        if column["counted"] == "text" and column["type"].startswith(("word", "answers")):
            column["type"] = _EARLIER + column["type"]
    return model


def _to_4(model: Json) -> Json:
    arguments = model.pop("settings")
    model["spec"] = spec_of(arguments)
    if record := model.pop("tuned", None):
        kinds = {column["name"]: column["kind"] for column in model["columns"]}
        search = record.get("search") or search_behind(arguments | {"kinds": kinds})
        model["tuned"] = search_of(record | {"search": search}, arguments)
    for column in model["columns"]:
        del column["kind"]
        if column["type"].startswith(_EARLIER):
            column |= {"type": column["type"].removeprefix(_EARLIER), "tokeniser": "simple"}
    reading = model["reading"]
    reading.pop("earlier_rules", None)
    if framing := reading.get("framing"):
        framing["where"] = framing.get("where") or []
        framing["merge"] = list((framing.get("merge") or {}).items())
    return model


STEPS = (_to_2, _to_3, _to_4)
