/**
 * A 128-bit digest of 32-bit words, on the pattern of MurmurHash3. It is for the many small states of one frame, where
 * a call into SHA-256 would cost more than the posing. Digests can be summed lane by lane, in any order.
 */
export class Digest {
  readonly lanes: Uint32Array = new Uint32Array(4);
  private readonly state = new Int32Array(4);
  private count = 0;

  start(): this {
    this.state.set(SEEDS);
    this.count = 0;
    return this;
  }

  add(word: number): void {
    const { state } = this;
    const lane = this.count++ & 3;
    const mixed = Math.imul(rotate(Math.imul(word, SEEDS[lane]), 15 + lane), SEEDS[(lane + 1) & 3]);
    state[lane] = Math.imul(rotate(state[lane] ^ mixed, 19 - 2 * lane) + state[(lane + 1) & 3], 5) + SEEDS[lane];
  }

  addAll(words: Uint32Array, from = 0, to: number = words.length): void {
    for (let at = from; at < to; at++) this.add(words[at]);
  }

  finish(): Uint32Array {
    const { state, lanes } = this;
    state[0] ^= this.count;
    for (let round = 0; round < 8; round++) {
      let value = state[round & 3] + state[(round + 3) & 3];
      value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
      value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
      lanes[round & 3] = state[round & 3] = value ^ (value >>> 16);
    }
    return lanes;
  }
}

const SEEDS = Int32Array.of(0x239b961b, 0xab0e9789, 0x38b34ae5, 0xa1e38b93);

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

/** A hash in hex, as words. */
export function wordsOf(hex: string): Uint32Array {
  return Uint32Array.from(hex.match(/.{8}/g) ?? [], (word) => Number.parseInt(word, 16));
}

export function hexOf(words: Uint32Array): string {
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}
