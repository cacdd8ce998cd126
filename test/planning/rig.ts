// Surfaces and sources as plain data, with no device behind them.

import { checkStyle } from '../../src/check/style.ts';
import { FORMATS } from '../../src/common/formats.ts';
import { Recorder } from '../../src/edit/recorder.ts';
import { SourceTexels } from '../../src/edit/source-texels.ts';
import { finish } from '../../src/edit/stages.ts';
import { SurfaceState } from '../../src/edit/surface-state.ts';
import { subresourceOf, textureHandle } from '../../src/memory/handles.ts';
import { PageTable } from '../../src/plan/page-table.ts';

const format = FORMATS.rgba8unorm;

export class Planner extends Recorder {
  destroyed = [];

  constructor() {
    super(8192, (handle) => this.destroyed.push(handle));
  }

  surface(side, levels = 1) {
    const texture = textureHandle('surface', format.name, { width: side, height: side }, levels);
    const tables = Array.from({ length: levels }, (_, i) =>
      PageTable.of(subresourceOf(texture, i)),
    );
    return new SurfaceState(this, format, 'surface', tables);
  }

  source(side) {
    return new SourceTexels(
      this,
      format,
      this.atlas.allocate(format.name, { width: side, height: side }),
    );
  }

  /** Ends the recording as `encode` does, as if it had used these pending allocations. Describes its ops. */
  encode(...pending) {
    finish(this);
    const ops = this.ops.map(describe);
    this.log.encoded(pending, () => true);
    this.resources.encoded();
    this.clearOps();
    return ops;
  }

  submit(...pending) {
    const ops = this.encode(...pending);
    this.log.submitted();
    this.resources.submitted();
    return ops;
  }
}

const nameOf = ({ texture }) => texture.label.replace('texpatch ', '');

const describe = (op) => (op.kind === 'patches' ? `${op.count} on ${nameOf(op.target)}` : op.kind);

/** The edit of `target.apply(from, { x, y, ...options })`. */
export function patch(target, from, x, y, options = {}) {
  const style = checkStyle(options, from, target);
  return { kind: 'patches', target, reads: [{ from, rect: style.cut }], style, xy: [x, y] };
}
