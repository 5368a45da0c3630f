"""What a program written against one record of the surface would miss in a later one."""


def breaks(old, new):
    comparison = _Comparison(old["shapes"], new["shapes"])
    return [
        f"{section}{found}"
        for section in old
        if section != "shapes"
        for found in comparison.between(old[section], new[section], sent=False)
    ]


def _is_reference(shape):
    return isinstance(shape, str) and shape.startswith("#")


def _accepts(new, old):
    return new == "any" or (old, new) == ("integer", "number") or (new == "string" and str(old)[0] == "=")


class _Comparison:
    """References are followed on both sides at once, because their names are no promise."""

    def __init__(self, old_shapes, new_shapes):
        self.old_shapes, self.new_shapes = old_shapes, new_shapes
        self.compared = {}

    def between(self, old, new, *, sent):
        """`sent` is for what the caller sends, and not what it gets back."""
        if _is_reference(old) and _is_reference(new):
            key = (old, new, sent)
            if key not in self.compared:
                self.compared[key] = []  # A shape may hold itself.
                self.compared[key] = self.between(
                    self.old_shapes[old[1:]], self.new_shapes[new[1:]], sent=sent
                )
            return self.compared[key]
        if isinstance(old, list):
            return [found for one in old for found in self.between(one, new, sent=sent)]
        if _is_reference(old) and not isinstance(new, list):
            return self.between(self.old_shapes[old[1:]], new, sent=sent)
        if isinstance(new, list):
            return min((self.between(old, one, sent=sent) for one in new), key=_distance)
        if _is_reference(new):
            return self.between(old, self.new_shapes[new[1:]], sent=sent)
        if isinstance(old, dict) and isinstance(new, dict):
            return list(self._fields(old, new, sent))
        if old == new or (_accepts(new, old) if sent else _accepts(old, new)):
            return []
        return [f" is no longer {'an object or a list' if isinstance(old, dict) else old}"]

    def _fields(self, old, new, sent):
        now = {name.rstrip("!"): shape for name, shape in new.items()}
        for marked, shape in old.items():
            if (name := marked.rstrip("!")) not in now:
                yield f" > {name} is gone"
                continue
            for found in self.between(shape, now[name], sent=sent or name == "takes"):
                yield f" > {name}{found}"
        if sent:
            yield from (
                f" > {name[:-1]} is now required" for name in new if name[-1] == "!" and name not in old
            )


def _distance(found):
    """Of several alternatives, the one to report is that with the same tag, and then the nearest."""
    return any("no longer" in one and one.count(">") < 2 for one in found), len(found)
