import { PlusIcon, XIcon } from "@primer/octicons-react";
import type { ComponentProps } from "react";
import { Field, once, Select } from "../../ui/forms";
import type { Labels } from "../../ui/refusals";
import type { Row } from "./draft";

export type Table = {
  /** The API's argument that takes the rows. */
  argument: string;
  noun: string;
  blank: Row;
  columns: Record<
    string,
    { label: string; options?: [string, string][] } & ComponentProps<"input">
  >;
};

const fieldOf = (table: Table, place: number, name: string) =>
  `${table.argument}[${place}].${name}`;

/** Every row has the same labels, so a refusal finds its field by its argument instead. */
export function labelsOf(table: Table, rows: Row[]): Labels {
  const names = Object.keys(table.columns);
  const pairs = rows.flatMap((_, place) => [
    [`${table.argument}[${place}]`, fieldOf(table, place, names[0] ?? "")],
    ...names.map((name) => [fieldOf(table, place, name), fieldOf(table, place, name)]),
  ]);
  return Object.fromEntries(pairs);
}

type Props = { table: Table; rows: Row[]; editable: boolean; onChange: (rows: Row[]) => void };

export function Rows({ table, rows, editable, onChange }: Props) {
  function fields(row: Row, place: number) {
    return Object.entries(table.columns).map(([name, { label, options, ...more }]) => {
      const bound = {
        value: row[name] ?? "",
        disabled: !editable,
        onChange: ({ target }: { target: { value: string } }) =>
          onChange(rows.with(place, { ...row, [name]: target.value })),
      };
      return (
        <Field key={name} label={label} knownAs={fieldOf(table, place, name)}>
          {options ? <Select {...bound} options={options} /> : <input {...bound} {...more} />}
        </Field>
      );
    });
  }
  return (
    <>
      {rows.map((row, place) => (
        <fieldset key={place} className="side rule" aria-label={`${table.noun} ${place + 1}`}>
          <div className="fields">{fields(row, place)}</div>
          {editable && (
            <button
              type="button"
              className="icon quiet"
              aria-label={`Remove ${table.noun} ${place + 1}`}
              onClick={once(() => onChange(rows.toSpliced(place, 1)))}
            >
              <XIcon />
            </button>
          )}
        </fieldset>
      ))}
      {editable && (
        <div>
          <button type="button" onClick={() => onChange([...rows, table.blank])}>
            <PlusIcon /> Add a {table.noun}
          </button>
        </div>
      )}
    </>
  );
}
