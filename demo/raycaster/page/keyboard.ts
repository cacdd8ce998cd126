import { UNTIL_HALT } from '../../common/dom.ts';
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
  const focused = target as Element;
  if (code.startsWith('Digit')) return !focused.matches('select');
  return code.startsWith('Key') || focused.matches('body, canvas');
}

/** Turns held keys into motion, and single presses into actions. */
export class Keyboard {
  readonly #held = new Set<string>();
  readonly #move: (motion: Motion) => void;
  readonly #actions: Record<string, () => void>;
  #since = 0;

  constructor(move: (motion: Motion) => void, actions: Record<string, () => void>) {
    this.#move = move;
    this.#actions = actions;
    addEventListener('keydown', (event) => this.#press(event), UNTIL_HALT);
    addEventListener('keyup', (event) => this.#release(event));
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

  #press(event: KeyboardEvent): void {
    const { code } = event;
    // macOS reports no key's release while Command is down.
    if (event.metaKey) this.#held.clear();
    if (!isForView(event) || !(code in MOTIONS || code in this.#actions)) return;
    event.preventDefault();
    if (event.repeat) return;
    this.advance();
    if (code in MOTIONS) {
      this.#held.add(code);
      // Asks for the first frame of the motion, and each frame for the next.
      this.#move({});
    } else {
      this.#actions[code]();
    }
  }

  #release({ code }: KeyboardEvent): void {
    this.advance();
    this.#held.delete(code);
  }
}
