import {
  type Icon,
  LocationIcon,
  OrganizationIcon,
  PackageIcon,
  PeopleIcon,
  PersonIcon,
  ProjectIcon,
  SearchIcon,
  TagIcon,
  XIcon,
} from "@primer/octicons-react";
import { useCombobox } from "downshift";
import { useState } from "react";
import type { EntityKind, NamedFragment } from "../../generated/graphql";
import { graphql } from "../api/graphql";
import { useRead } from "../api/hooks";
import { plain } from "../words";
import { Link } from "./Link";

const KINDS: Record<EntityKind, Icon> = {
  PERSON: PersonIcon,
  ORGANISATION: OrganizationIcon,
  TEAM: PeopleIcon,
  PROJECT: ProjectIcon,
  PRODUCT: PackageIcon,
  PLACE: LocationIcon,
  THING: TagIcon,
};

export const ENTITY_KINDS = Object.keys(KINDS) as EntityKind[];

export function KindIcon({ kind, size = 14 }: { kind?: EntityKind | null; size?: number }) {
  const Icon = KINDS[kind ?? "THING"];
  return <Icon size={size} />;
}

export function EntityLink({ entity }: { entity: NamedFragment }) {
  return (
    <Link className="chip" to={{ page: "explorer", entity: entity.id ?? "" }}>
      <KindIcon kind={entity.kind} size={12} />
      {entity.name}
    </Link>
  );
}

const Suggestions = graphql(`
  query Suggestions($text: String!, $typed: Boolean!, $asOf: Moment) {
    entitiesLike(text: $text, first: 8, asOf: $asOf) @include(if: $typed) { ...Named }
    entities(first: 8, asOf: $asOf) @skip(if: $typed) { nodes { ...Named } }
  }
`);

const Chosen = graphql(`
  query Chosen($name: String!, $id: ID!) {
    byId: entity(id: $id) { ...Named }
    byName: entity(name: $name) { ...Named }
  }
`);

/** The entity that the URL names, by id or by name, as it is known today. */
export function useEntity(entity?: string) {
  const variables = { name: entity ?? "", id: entity ?? "" };
  const query = useRead(Chosen, variables, { enabled: Boolean(entity) });
  return { query, found: query.data?.byId ?? query.data?.byName };
}

type PickerProps = { placeholder: string; onPick: (id: string) => void };

export function EntityPicker({ placeholder, onPick }: PickerProps) {
  const [text, setText] = useState("");
  const [used, setUsed] = useState(false);
  const typed = Boolean(text.trim());
  const query = useRead(Suggestions, { text, typed }, { steady: true, enabled: used });
  const { data, error, isPlaceholderData: behind } = query;
  // Until the answer comes, a quick Enter must not pick what was suggested for other letters.
  const items = (data?.entitiesLike ?? data?.entities?.nodes ?? []).filter(
    ({ name }) => !behind || name?.toLowerCase().includes(text.trim().toLowerCase()),
  );
  const box = useCombobox({
    items,
    inputValue: text,
    selectedItem: null as NamedFragment | null,
    defaultHighlightedIndex: 0,
    itemToString: () => "",
    // Leaving the box must not pick the first suggestion.
    stateReducer: (_, { type, changes }) =>
      type === useCombobox.stateChangeTypes.InputBlur
        ? { ...changes, selectedItem: null }
        : changes,
    onSelectedItemChange: ({ selectedItem }) => {
      if (!selectedItem?.id) return;
      setText("");
      onPick(selectedItem.id);
    },
  });
  const named = { "aria-label": placeholder, "aria-labelledby": undefined };
  return (
    <div className="picker">
      <SearchIcon />
      <input
        {...box.getInputProps({
          ...named,
          placeholder,
          onFocus: () => setUsed(true),
          onChange: (event) => setText(event.currentTarget.value),
        })}
      />
      <div className="picker-menu card" hidden={!box.isOpen}>
        <ul {...box.getMenuProps(named)} hidden={items.length === 0}>
          {box.isOpen &&
            items.map((item, index) => (
              <li
                key={item.id}
                data-active={index === box.highlightedIndex}
                {...box.getItemProps({ item, index })}
              >
                <KindIcon kind={item.kind} /> {item.name}
                <small>{plain(item.kind)}</small>
              </li>
            ))}
        </ul>
        {items.length === 0 && (
          <p className="soft">
            {error?.message ?? (data && !behind ? "No such name." : "Looking…")}
          </p>
        )}
      </div>
    </div>
  );
}

type FilterProps = { entity?: string; onChange: (id?: string) => void };

export function EntityFilter({ entity, onChange }: FilterProps) {
  const { found } = useEntity(entity);
  if (!entity) return <EntityPicker placeholder="Filter by name" onPick={onChange} />;
  return (
    <button type="button" title="Remove this filter" onClick={() => onChange(undefined)}>
      <KindIcon kind={found?.kind} /> Only {found?.name ?? "one name"} <XIcon />
    </button>
  );
}
