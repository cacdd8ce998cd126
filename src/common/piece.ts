export type Overrides = Readonly<Record<string, number | boolean>>;

/** A file of wgsl/, as the build reflects it. `Bound` names its bindings, and those of all that it includes. */
export interface Piece<Bound extends string = string> {
  /** That of a kernel or of a piece that one paints with, for labels. */
  readonly name?: string;
  /** Its bindings are declared without their attributes. */
  readonly code: string;
  readonly includes?: readonly Piece[];
  /** Only the type is there. */
  readonly bound?: Bound;
}

export type BindingsOf<Kernel> = Kernel extends Piece<infer Bound> ? Bound : never;
