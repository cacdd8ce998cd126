import { signal, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { work } from '../../document/work.ts';
import { attempt } from '../../feedback/faults.ts';
import { startSharing, stopSharing } from '../../session/sharing.ts';
import { room } from '../../session/state.ts';
import { type Address, DEFAULT_RELAY, linkTo } from '../../share/link.ts';
import { MAX_NAME, ownName } from '../../share/peer.ts';
import { TextField } from '../controls/fields.tsx';
import { peersText } from '../status.tsx';
import { closeDialog, Modal, opener } from './modal.tsx';

const TITLE = 'Paint together';

const relay = signal(DEFAULT_RELAY);

function Invitation({ address }: { address: Address }): JSX.Element {
  const copied = useSignal(false);
  const link = linkTo(address);
  const copy = (): Promise<void> =>
    attempt('The link could not be copied', async () => {
      await navigator.clipboard.writeText(link);
      copied.value = true;
    });
  const stop = (): void => {
    closeDialog();
    stopSharing();
  };
  const actions = (
    <>
      <button type="button" class="danger" onClick={stop}>
        Stop sharing
      </button>
      <button type="submit" class="primary">
        {copied.value ? 'Copied' : 'Copy link'}
      </button>
    </>
  );
  return (
    <Modal title={TITLE} closeLabel="Close" actions={actions} onSubmit={copy}>
      <p>
        Anyone who has this link, and can reach the relay, gets the document and can paint on it.
      </p>
      <label class="field">
        <span>Link</span>
        <input
          type="text"
          readOnly
          value={link}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      </label>
      <TextField label="Your name" value={ownName} maxLength={MAX_NAME} />
      <p>{peersText}</p>
    </Modal>
  );
}

async function start(): Promise<void> {
  closeDialog();
  await startSharing(relay.value);
  if (room.value) opener('share')();
}

export function ShareDialog(): JSX.Element {
  if (room.value) return <Invitation address={room.value.address} />;
  if (work.value?.materials.some((it) => it.depthOf('color') !== '8-bit')) {
    return (
      <Modal title={TITLE} closeLabel="Close">
        <p>
          Only 8-bit textures can be shared: GPUs round floats differently, so copies would drift.
        </p>
      </Modal>
    );
  }
  const actions = (
    <button type="submit" class="primary">
      Start sharing
    </button>
  );
  return (
    <Modal title={TITLE} actions={actions} onSubmit={start}>
      <p>
        You get a link through which others join over a relay. <code>npm run relay</code> starts one
        on this computer.
      </p>
      <TextField label="Relay" value={relay} />
      <TextField label="Your name" value={ownName} maxLength={MAX_NAME} />
      <p>Undo starts afresh, and Revert returns to the document as it is now.</p>
    </Modal>
  );
}
