"""Reports for parents: one self-contained HTML page on a match, or on a player's matches."""

from domain.report.match_page import match_report
from domain.report.player_page import Career, player_report
from domain.report.story import Story, story_of

__all__ = ["Career", "Story", "match_report", "player_report", "story_of"]
