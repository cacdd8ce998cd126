export type BindingKind =
  'uniform' | 'storage' | 'read-only-storage' | 'texture' | 'storage-texture';
export type Overrides = Readonly<Record<string, number | boolean>>;

/** A file of wgsl/, as the build reflects it. `Bound` names its bindings, and those of all that it includes. */
export interface Piece<Bound extends string = string> {
  readonly name: string;
  readonly code: string;
  readonly workgroup?: readonly number[];
  readonly includes?: readonly Piece[];
  readonly overrides?: Overrides;
  /** Its own, each with its number. */
  readonly bindings?: { readonly [Name in Bound]?: readonly [number, BindingKind] };
}

export type BindingsOf<Kernel> = Kernel extends Piece<infer Bound> ? Bound : never;
