"""Rules whose name means different things in different books, such as Chapter Tactics."""

from xml.etree.ElementTree import Element

from rules.rulebook import BUILT_IN_RULES

from ..names import plain, tidy


def rename_ambiguous_rules(root: Element) -> None:
    """Gives each such rule in the XML an exact name, going by its text and its detachment's choices."""
    for force in list(root.iter("force")) or [root]:
        book = plain(tidy(force.get("catalogueName") or root.get("name", "")))
        own = [part for part in force if part.tag != "forces"]
        chapters = {
            tidy(choice.get("name", ""), 60)
            for part in own
            for selection in part.iter("selection")
            if _name(selection) == "chapter tactics"
            for choice in selection.findall("selections/selection")
        }
        tactics = f"Chapter Tactics ({chapters.pop()})" if len(chapters) == 1 else None
        for rule in (rule for part in own for rule in part.iter("rule")):
            if _name(rule) == "reanimation protocols":
                text = rule.findtext("description", "").casefold()
                if "unsaved wound" in text or "codex (2015)" in book:
                    rule.set("name", "Reanimation Protocols (2015)")
            elif _name(rule) == "chapter tactics" and tactics and BUILT_IN_RULES.find(tactics):
                rule.set("name", tactics)


def _name(element: Element) -> str:
    return plain(tidy(element.get("name", "")))
