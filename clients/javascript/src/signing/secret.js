// A player's secret, and all that follows from it. A server never holds any of this.

import { ed25519 } from "@noble/curves/ed25519.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { randomBytes } from "@noble/hashes/utils.js";

import { SecretError } from "../errors.js";
import { bytesOf, bytesToHex, canonical } from "../hashes.js";
import { SHARES_IN_A_CHAIN, earlierShare, statementBytes } from "./proofs.js";

const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH = 28;

export class Secret {
  #symbols;

  /** Reads a code in any letter case, with or without spaces and dashes. */
  constructor(code) {
    const symbols = String(code)
      .replace(/[\s\p{Pd}]/gu, "")
      .toUpperCase();
    this.#symbols = symbols.replace(/[IL]/g, "1").replaceAll("O", "0");
    if (!new RegExp(`^[${ALPHABET}]{${LENGTH}}$`).test(this.#symbols)) {
      throw new SecretError("MALFORMED", `A secret has ${LENGTH} letters and digits, and no U.`);
    }
  }

  static generate() {
    return new Secret(Array.from(randomBytes(LENGTH), (byte) => ALPHABET[byte % 32]).join(""));
  }

  reveal() {
    return this.#symbols.match(/..../g).join("-");
  }

  recoverySecret() {
    return bytesToHex(this.#derive("fairtable-recovery"));
  }

  seatKeys({ matchId, seedCommitment, seatedVersion, nonce }) {
    const seating = [matchId, seedCommitment, seatedVersion, nonce];
    const privateKey = this.#derive("fairtable-seat-key", ...seating);
    const chain = [bytesToHex(this.#derive("fairtable-seat-shares", ...seating))];
    while (chain.length <= SHARES_IN_A_CHAIN) chain.push(earlierShare(chain.at(-1), 1));
    chain.reverse();
    return {
      publicKey: bytesToHex(ed25519.getPublicKey(privateKey)),
      anchor: chain[0],
      share: (number) => chain[number],
      sign: (statement) => bytesToHex(ed25519.sign(statementBytes(statement), privateKey)),
    };
  }

  #derive(...purpose) {
    return hkdf(sha256, bytesOf(this.#symbols), undefined, bytesOf(canonical(purpose)), 32);
  }
}
