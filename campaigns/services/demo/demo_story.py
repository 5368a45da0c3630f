"""The names and words of the demo's war."""

REGULARS = ("castellan", "herald", "outrider", "sapper", "seneschal", "vizier")
NO_ACCOUNT = "The Hermit"
TERMS = {
    "name": "The War for Marrow Reach",
    "description": "Two alliances, one mining world. Casualties carry over, and the winner takes the ground.",
    "public": True,
    "attrition": True,
}
TEAMS = ("The Ashen Crown", "The Free Compact")
CHAPTERS = (
    {
        "title": "Landfall",
        "mission": "supply-drop",
        "briefing": "The tithe ships came back empty, and the Crown has come to ask why. Secure a beachhead.",
    },
    {
        "title": "The Long Salt Road",
        "briefing": "Both sides are short of water. Whoever holds the road eats first.",
    },
    {
        "title": "The Last Relay",
        "mission": "signal-towers",
        "briefing": "One tower can still reach orbit. **Take it before the storms close in**, and the fleet "
        "will hear your side of the story.",
    },
)
POST = {
    "title": "A letter from the salt road",
    "text": "We marched by night, and counted the canteens twice.\n\n"
    "> Tell the Crown that we are *still here*.\n\nThe relay is three days off. So are they.",
}
