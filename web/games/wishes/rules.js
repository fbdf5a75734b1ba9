export const RULES = {
  "WI-1": "Wishes come in four kinds: accomplishments, family, experiences and treasures.",
  "WI-2": "First, anyone may write a wish of her own on one of three blank cards.",
  "WI-3": "Give wishes from your hand to each of the others. One card is left over.",
  "WI-4": "Gifts arrive together, so nobody knows who gave what.",
  "WI-5": "Rank the wishes you got, from four stars for the best to one for the last.",
  "WI-6": "Share your ranking, and find out who gave you each wish.",
  "WI-7": "Whoever gave a wish earns its stars.",
  "WI-8": "The most stars in a round score 3 points, the next most 2, and the rest 1.",
  "WI-9": "After the last round, the most points win.",
  "WI-10": "Ties share a place.",
  "WI-11": "Your cards are secret until they are shared.",
};
