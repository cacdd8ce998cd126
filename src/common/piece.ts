export type Overrides = Readonly<Record<string, number | boolean>>;

/** A file of wgsl/, as the build reflects it. `Bound` names its bindings, and those of all that it includes. */
export interface Piece<Bound extends string = string> {
  /** That of a kernel or of a piece that one paints with, for labels. */
  readonly name?: string;
  readonly code: string;
  readonly workgroup?: readonly number[];
  readonly includes?: readonly Piece[];
  /** The declaration of each of its own, without the attributes. */
  readonly bindings?: { readonly [Name in Bound]?: string };
}

export type BindingsOf<Kernel> = Kernel extends Piece<infer Bound> ? Bound : never;
