import type { Motion } from '../world/player.ts';

/** What a key does in a second. Keys go by their place, so WASD is the same shape on any layout. */
const MOTIONS: Record<string, readonly [keyof Motion, number]> = {
  KeyW: ['forward', 2.4],
  ArrowUp: ['forward', 2.4],
  KeyS: ['forward', -2.4],
  ArrowDown: ['forward', -2.4],
  KeyD: ['right', 2],
  KeyA: ['right', -2],
  ArrowRight: ['turn', 110],
  ArrowLeft: ['turn', -110],
  KeyE: ['tilt', 0.8],
  KeyQ: ['tilt', -0.8],
};

/** A stall of the page counts for no more seconds than this. */
const LONGEST_STEP = 0.25;

/** A focused control keeps the keys that work it, and the browser keeps its shortcuts. */
function isForView({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return false;
  return /^(Key|Digit)/.test(code) || (target as Element).matches('body, canvas');
}

/** Turns held keys into motion, and single presses into actions. */
export class Keyboard {
  readonly #held = new Set<string>();
  readonly #move: (motion: Motion) => void;
  #since = 0;

  constructor(move: (motion: Motion) => void, actions: Record<string, () => void>) {
    this.#move = move;
    addEventListener('keydown', (event) => {
      const { code } = event;
      if (!isForView(event) || !(code in MOTIONS || code in actions)) return;
      event.preventDefault();
      if (event.repeat) return;
      this.advance();
      if (code in actions) return actions[code]();
      this.#held.add(code);
      this.advance();
    });
    addEventListener('keyup', ({ code }) => {
      this.advance();
      this.#held.delete(code);
    });
    addEventListener('blur', () => this.#held.clear());
  }

  /** Moves for the time since the last call. Key events call it too, so a tap between frames counts. */
  advance(): void {
    const now = performance.now();
    const seconds = Math.min((now - this.#since) / 1000, LONGEST_STEP);
    this.#since = now;
    if (this.#held.size === 0) return;
    const motion = { forward: 0, right: 0, turn: 0, tilt: 0 };
    for (const code of this.#held) motion[MOTIONS[code][0]] += MOTIONS[code][1] * seconds;
    this.#move(motion);
  }
}
