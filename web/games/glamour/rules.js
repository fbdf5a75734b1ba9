export const RULES = {
  "GL-1": "Everyone starts at the ball, in a surprise outfit of four cards.",
  "GL-2": "The edition sets the roads and the cards.",
  "GL-3": "The first player is drawn, or named by the host. Then turns go round.",
  "GL-4": "Before you roll, you may put on cards from your hand: one of each type.",
  "GL-5": "Roll the die and walk that far, choosing your way at each fork.",
  "GL-6": "If you would stop where someone stands, take one more step.",
  "GL-7": "Stop on +2 to go two further, or on a die to roll again.",
  "GL-8": "The ball and the fashion castles count even if you only pass through.",
  "GL-9": "Stop on a tower to fly to any fashion castle.",
  "GL-10": "Stop on a carriage to ride to the ball.",
  "GL-11": "A fashion castle gives you its top card. The next card is the new trend.",
  "GL-12":
    "The ball pays a point for each card you wear in its trend's colour, or four if your whole outfit is one colour.",
  "GL-13":
    "When someone reaches the goal, a pile runs out or the rounds are used up, that round is the last.",
  "GL-14": "The most points win, and ties share a place.",
  "GL-15": "Everyone can see every hand.",
};
