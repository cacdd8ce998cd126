export type Resource = GPUTexture | GPUBuffer;

/** Gets each answer, which counts from when it calls `accept`. */
type Hear = (resource: Resource, refused: boolean, accept: () => void) => void;

interface Request {
  readonly answer: Promise<void>;
  readonly onRefusal: (() => void)[];
}

/**
 * WebGPU hands out a texture or a buffer at once, and says only later whether it had the memory. This
 * keeps track of the answers.
 */
export class Grants {
  readonly #device: GPUDevice;
  readonly #hear: Hear;
  readonly #requests = new Map<Resource, Request>();
  readonly #refused = new WeakSet<Resource>();

  constructor(device: GPUDevice, hear: Hear) {
    this.#device = device;
    this.#hear = hear;
  }

  /** Whether any answer is outstanding. */
  get waiting(): boolean {
    return this.#requests.size > 0;
  }

  request<Made extends Resource>(create: () => Made): Made {
    this.#device.pushErrorScope('out-of-memory');
    const resource = create();
    const onRefusal: (() => void)[] = [];
    const answer = new Promise<void>((resolve) => {
      const hear = (refused: boolean): void =>
        this.#hear(resource, refused, () => {
          this.#requests.delete(resource);
          if (refused) this.#refused.add(resource);
          if (refused) for (const callback of onRefusal) callback();
          resolve();
        });
      // A rejection means that the device is gone, which is reported elsewhere.
      this.#device.popErrorScope().then(
        (error) => hear(error !== null),
        () => hear(false),
      );
    });
    this.#requests.set(resource, { answer, onRefusal });
    return resource;
  }

  isOpen(resource: Resource): boolean {
    return this.#requests.has(resource);
  }

  isRefused(resource: Resource): boolean {
    return this.#refused.has(resource);
  }

  /** Calls back if a resource whose answer is outstanding is refused. */
  whenRefused(resource: Resource, callback: () => void): void {
    this.#requests.get(resource)?.onRefusal.push(callback);
  }

  /** Resolves when every request so far has its answer. */
  answered(): Promise<unknown> {
    return Promise.all([...this.#requests.values()].map(({ answer }) => answer));
  }
}
