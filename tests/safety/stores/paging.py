"""Each style of paging: its parameters, the schema of a page, and the page itself."""
from .schemas import record

MAX_SIZE = 50
# The parameter that says where a page starts, and the one that says how long it is.
PARAMETERS = {"offset": ("offset", "limit"), "page_from_0": ("page", "size"),
              "page_from_1": ("page", "per_page"), "cursor": ("cursor", "limit"),
              "link_header": ("page", "per_page"), "next_url": ("offset", "limit")}


def _first(style):
    return 1 if style in ("page_from_1", "link_header") else 0


def parameters(style, default_size):
    if not style:
        return []
    start = {"type": "string"} if style == "cursor" else \
        {"type": "integer", "minimum": _first(style), "default": _first(style)}
    size = {"type": "integer", "minimum": 1, "maximum": MAX_SIZE, "default": default_size}
    return [{"name": name, "in": "query", "schema": schema}
            for name, schema in zip(PARAMETERS[style], (start, size))]


def schema(style, row):
    rows, total = {"type": "array", "items": row}, {"type": "integer"}
    following = {"type": "string", "nullable": True}
    return {"offset": record({"items": rows, "total": total}),
            "page_from_0": record({"content": rows, "totalElements": total}),
            "cursor": record({"data": rows, "next_cursor": following}),
            "next_url": record({"count": total, "next": following, "results": rows})
            }.get(style, rows)


def page(resource, rows, query, default_size, url, show):
    """The body and headers of a page of `rows`, oldest first. A bad query raises ValueError."""
    style = resource.paging
    rows = rows[::-1] if resource.newest_first else rows
    if not style:
        return [show(row) for row in rows], {}
    start_name, size_name = PARAMETERS[style]
    start, size = int(query.get(start_name, _first(style))), int(query.get(size_name, default_size))
    if start < _first(style) or not 1 <= size <= MAX_SIZE:
        raise ValueError("out of range")
    if style == "cursor" and start:
        rows = [row for row in rows
                if (row.serial < start if resource.newest_first else row.serial > start)]
    skip = {"cursor": 0, "offset": start, "page": (start - _first(style)) * size}[start_name]
    items, more = [show(row) for row in rows[skip:skip + size]], skip + size < len(rows)
    if style == "offset":
        return {"items": items, "total": len(rows)}, {}
    if style == "page_from_0":
        return {"content": items, "totalElements": len(rows)}, {}
    if style == "cursor":
        return {"data": items, "next_cursor": str(rows[size - 1].serial) if more else None}, {}
    if style == "next_url":
        following = f"{url}?offset={skip + size}&limit={size}" if more else None
        return {"count": len(rows), "next": following, "results": items}, {}
    if style == "link_header" and more:
        return items, {"Link": f'<{url}?page={start + 1}&per_page={size}>; rel="next"'}
    return items, {}
