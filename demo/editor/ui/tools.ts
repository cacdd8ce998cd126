import {
  Brush,
  Copy,
  Eraser,
  Hand,
  type LucideIcon,
  Pipette,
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
    hint: 'Drag to paint. Alt-click picks a colour.',
  },
  eraser: {
    label: 'Eraser',
    key: 'E',
    icon: Eraser,
    hint: 'Drag to make texels transparent. On an opaque model, it removes your paint.',
  },
  clone: {
    label: 'Clone',
    key: 'C',
    icon: Copy,
    hint: 'Alt-click where to copy from, then drag where it should go.',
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
    icon: SquareDashed,
    hint: 'Drag a rectangle to return it to the original.',
  },
  pan: {
    label: 'Pan',
    key: 'H',
    icon: Hand,
    hint: 'Drag to move the view. With any tool, hold Space or drag with the middle button.',
  },
};

export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];
