/** A value as a YAML parser found it, with its aliases and merge keys still in place. */
export type YamlNode = Place &
  (
    | { readonly kind: "scalar"; readonly value: unknown; readonly isPlain: boolean }
    | { readonly kind: "alias"; readonly name: string }
    | { readonly kind: "list"; readonly items: readonly YamlNode[] }
    | { readonly kind: "map"; readonly pairs: readonly YamlPair[] }
  );

export interface YamlPair {
  readonly key: YamlNode;
  readonly value?: YamlNode;
}

export interface Place {
  readonly start: number;
  readonly end: number;
  readonly anchor?: string;
}
