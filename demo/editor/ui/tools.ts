import {
  Brush,
  Copy,
  Droplet,
  Eraser,
  Hand,
  History,
  type LucideIcon,
  PaintBucket,
  Pipette,
  SlidersHorizontal,
  SquareDashed,
  Stamp,
} from 'lucide-preact';
import type { ToolName } from '../tools/settings.ts';

interface ToolInfo {
  readonly label: string;
  readonly key: string;
  readonly icon: LucideIcon;
  readonly hint: string;
}

/** How each tool is presented, in the rail's order. */
export const TOOLS: Readonly<Record<ToolName, ToolInfo>> = {
  stamp: { label: 'Stamp', key: 'S', icon: Stamp, hint: 'Click to stamp the chosen image.' },
  brush: {
    label: 'Brush',
    key: 'B',
    icon: Brush,
    hint: 'Drag to paint. Shift-click draws a line, and Alt-click picks.',
  },
  eraser: {
    label: 'Eraser',
    key: 'E',
    icon: Eraser,
    hint: 'Drag to erase the layer. On a mask, it hides what the brush shows.',
  },
  clone: {
    label: 'Clone',
    key: 'C',
    icon: Copy,
    hint: 'Alt-click where to copy from, then drag where it should go.',
  },
  retouch: {
    label: 'Retouch',
    key: 'U',
    icon: Droplet,
    hint: 'Drag to blur, smudge or shape the layer.',
  },
  fill: {
    label: 'Fill',
    key: 'G',
    icon: PaintBucket,
    hint: 'Click to fill the selection, or the whole layer.',
  },
  filter: {
    label: 'Filter',
    key: 'F',
    icon: SlidersHorizontal,
    hint: 'Changes the selection, or the whole layer.',
  },
  select: {
    label: 'Select',
    key: 'M',
    icon: SquareDashed,
    hint: 'Drag in the flat view, or click an island. With Shift it adds.',
  },
  picker: {
    label: 'Picker',
    key: 'I',
    icon: Pipette,
    hint: "Click to take a texel's colour for the brush.",
  },
  restore: {
    label: 'Restore',
    key: 'R',
    icon: History,
    hint: 'Drag a rectangle to return the layer to its original. On a model, it is a brush.',
  },
  pan: {
    label: 'Pan',
    key: 'H',
    icon: Hand,
    hint: 'Drag to move the view. With any tool, hold Space or drag with the middle button.',
  },
};

export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];
