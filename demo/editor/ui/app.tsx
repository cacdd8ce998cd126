import { useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { work } from '../document/work.ts';
import { Dialogs } from './dialogs/dialogs.tsx';
import { DropZones } from './drop.tsx';
import { Header } from './header.tsx';
import { Panel } from './panels/panel.tsx';
import { Rail } from './rail.tsx';
import { Stage } from './stage/stage.tsx';
import { Status } from './status.tsx';

export function App(): JSX.Element {
  useSignalEffect(() => {
    document.title = `${work.value?.basis.name ?? 'Editor'} · texpatch`;
  });
  return (
    <>
      <Header />
      <main>
        <h1 class="visually-hidden">texpatch editor</h1>
        <Rail />
        <Stage />
        <Panel />
        <DropZones />
      </main>
      <Status />
      <Dialogs />
    </>
  );
}
