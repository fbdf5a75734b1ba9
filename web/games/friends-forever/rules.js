export const RULES = {
  "FF-1": "Each princess has a colour, and sets out with an empty box.",
  "FF-2": "The edition sets the path, the spinner, the gems and the cards.",
  "FF-3": "The first player is drawn, or named by the host. Then turns go round.",
  "FF-4": "Spin, and move ahead by that number.",
  "FF-5": "Land beside others, and each of you draws a gem.",
  "FF-6":
    "On a gem space, spin for a friend. She joins you, and you both draw a gem. Spin yourself and draw two; spin someone who isn't playing and draw one.",
  "FF-7": "A friend comes from wherever she is, and the space does nothing more for her.",
  "FF-8": "On a card space, turn up a card. A Friend sends you further on.",
  "FF-9": "A Foe makes you give gems away. You may ask the spinner who should get them.",
  "FF-10": "When the cards run out, they are all shuffled back in.",
  "FF-11": "On a trade space, swap a gem with someone. Give her own colour if you have it.",
  "FF-12": "The first to reach the castle draws three gems, and the game ends.",
  "FF-13": "Once the castle is empty, nobody draws any more gems.",
  "FF-14": "The most gems win. Second place goes to the most gems of one's own colour.",
  "FF-15": "Ties share a place, and everyone else is third.",
  "FF-16": "Everyone can see into every box.",
};
