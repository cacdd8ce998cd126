import { outOfMemory, type PatchError } from '../common/errors.ts';
import { Grants, type Resource } from '../gpu/grants.ts';
import { Resources } from '../gpu/resources.ts';
import type { Ledger } from './ledger.ts';
import type { Lifetime } from './lifetime.ts';

/** The work that refused memory may cancel. */
export interface Work {
  readonly ledger: Ledger;
  readonly lifetime: Lifetime;
  afterEncoded(callback: () => void): void;
  hasRecordedUse(resource: Resource): boolean;
  dropRecorded(): void;
}

/** Acts on the GPU's answers to requests for memory, and keeps a refusal until the caller has heard it. */
export class Memory {
  readonly grants: Grants;
  readonly resources: Resources;
  readonly #work: Work;
  #unheard: { readonly error: PatchError; readonly cancelled: boolean } | undefined;

  constructor(device: GPUDevice, work: Work) {
    this.#work = work;
    this.grants = new Grants(device, (resource, refused, accept) => {
      if (!refused) {
        accept();
        this.resources.granted(resource);
        work.ledger.granted(resource);
        return;
      }
      // What the caller's encoders hold cannot be cancelled yet.
      work.afterEncoded(() => {
        accept();
        if (!work.lifetime.ended) this.#stepBack(resource);
      });
    });
    this.resources = new Resources(device, this.grants);
  }

  /** Throws, once, if commands were cancelled. */
  reportCancelled(): void {
    if (this.#unheard?.cancelled) this.reportRefused();
  }

  /** Throws, once, if any memory was refused. */
  reportRefused(): void {
    const error = this.#unheard?.error;
    this.#unheard = undefined;
    if (error) throw error;
  }

  /** Cancels the work that needs a refused resource, and all after it. */
  #stepBack(refused: Resource): void {
    const work = this.#work;
    const { ledger } = work;
    const cancelled = ledger.dependsOn(refused) || work.hasRecordedUse(refused);
    const fault = `"${refused.label}" was refused`;
    this.resources.destroy(refused);
    this.resources.destroyIdle();
    if (!ledger.canCancel(refused)) {
      work.lifetime.end('out-of-memory', outOfMemory(`${fault} and the patcher has ended`).message);
    } else if (cancelled) {
      const error = outOfMemory(`${fault} and the commands from that submit on were cancelled`);
      this.#unheard = { error, cancelled };
      work.dropRecorded();
      ledger.cancel(refused);
    } else {
      this.#unheard ??= { error: outOfMemory(fault), cancelled };
    }
  }
}
