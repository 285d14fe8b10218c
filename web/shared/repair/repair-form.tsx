import type { ReactNode } from 'react';
import type { Owner } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { Ownership, RepairRequest } from '#core/api/ownership.ts';
import { distinctOwners, ownerId } from '#core/fields/entries.ts';
import { describeOwner, rawName } from '#core/managers/describe.ts';
import { fieldsAt } from '#core/owners/fields.ts';
import { recipientsFor } from '#core/owners/repair.ts';
import { Input } from '#web/ui/input.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Select } from '#web/ui/select.tsx';
import { ACTIONS } from './actions.ts';
import styles from './repair.module.css';

export interface Subject {
  view: ObjectView;
  ownership: Ownership;
  request: Partial<RepairRequest>;
}

export interface Choice {
  action: RepairRequest['action'];
  from?: RepairRequest['from'];
  /** An owner's id, or TYPED. One that is not on offer means the first that is. */
  to?: string;
  typed: Owner;
}

const TYPED = 'typed';
const MAX_MANAGER_LENGTH = 128;

function sourcesOf({ view, request }: Subject): Owner[] {
  if (request.from) return [request.from];
  return distinctOwners(fieldsAt(view.fields, request.pointers).flatMap(({ owners }) => owners));
}

function recipientsOf({ view, ownership, request }: Subject, { action, from }: Choice): Owner[] {
  const likely = from
    ? recipientsFor(ownership, { action, from }, fieldsAt(view.fields, request.pointers))
    : [];
  return distinctOwners([...(request.to ? [request.to] : []), ...likely]);
}

function chosenRecipient(recipients: Owner[], { to }: Choice): Owner | undefined {
  return to === TYPED ? undefined : (recipients.find((owner) => ownerId(owner) === to) ?? recipients[0]);
}

export function firstChoice(subject: Subject): Choice {
  const sources = sourcesOf(subject);
  return {
    action: subject.request.action ?? 'release',
    from: sources.find((owner) => describeOwner(owner).person) ?? sources[0],
    typed: { manager: '', operation: 'Apply' },
  };
}

/** Undefined while something is still to be chosen. */
export function requestOf(subject: Subject, choice: Choice): RepairRequest | undefined {
  const { action, from, typed } = choice;
  if (!from) return undefined;
  const common = {
    action,
    from,
    pointers: subject.request.pointers,
    uid: subject.request.uid ?? subject.view.uid,
  };
  if (action === 'release') return common;
  const to = chosenRecipient(recipientsOf(subject, choice), choice) ?? {
    ...typed,
    manager: typed.manager.trim(),
  };
  return to.manager ? { ...common, to } : undefined;
}

function optionOf(owner: Owner): { value: string; label: string } {
  const { name } = describeOwner(owner);
  return {
    value: ownerId(owner),
    label: name === owner.manager ? rawName(owner) : `${name} · ${rawName(owner)}`,
  };
}

interface Props {
  subject: Subject;
  choice: Choice;
  onChange: (choice: Choice) => void;
}

export function RepairForm({ subject, choice, onChange }: Props): ReactNode {
  const { action, from, typed } = choice;
  if (!from) return <Notice>Nobody owns this, so there is nothing to repair.</Notice>;
  const sources = sourcesOf(subject);
  const recipients = recipientsOf(subject, choice);
  const to = chosenRecipient(recipients, choice);
  const change = (part: Partial<Choice>): void => onChange({ ...choice, ...part });
  const actions = (['release', 'hand-over', 'adopt'] as const).filter(
    (each) => each !== 'adopt' || each === action || from.operation === 'Update',
  );
  return (
    <div className={styles.form}>
      <span>Repair</span>
      <Select
        label="Repair"
        value={action}
        options={actions.map((value) => ({ value, label: ACTIONS[value].verb }))}
        onChange={(value) => change({ action: value })}
      />
      <p>{ACTIONS[action].about}</p>
      <span>From</span>
      <Select
        label="From"
        value={ownerId(from)}
        options={sources.map(optionOf)}
        disabled={sources.length === 1}
        onChange={(id) => change({ from: sources.find((owner) => ownerId(owner) === id) })}
      />
      {from.apiVersion && <p>Only its entry for {from.apiVersion}.</p>}
      {action !== 'release' && (
        <>
          <span>To</span>
          <Select
            label="To"
            value={to ? ownerId(to) : TYPED}
            options={[...recipients.map(optionOf), { value: TYPED, label: 'Another manager…' }]}
            onChange={(id) => change({ to: id })}
          />
          {!to && (
            <div className={styles.typed}>
              <Input
                aria-label="Manager’s name"
                placeholder="Its exact field manager name"
                maxLength={MAX_MANAGER_LENGTH}
                value={typed.manager}
                onChange={({ target }) => change({ typed: { ...typed, manager: target.value } })}
              />
              <Select
                label="It writes by"
                value={typed.operation}
                options={[
                  { value: 'Apply', label: 'Server-side apply' },
                  { value: 'Update', label: 'Update or patch' },
                ]}
                onChange={(operation) => change({ typed: { ...typed, operation } })}
              />
            </div>
          )}
        </>
      )}
    </div>
  );
}
