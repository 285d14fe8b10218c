import type { ResumePreview } from '#core/api/pause.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { withServerState } from '#core/object/manifest.ts';
import { planResume } from './plan-resume.ts';
import { type Dependent, RECORD_POINTER, recordedOn } from './record.ts';
import { parentSteps, type ResumeStep } from './resume-steps.ts';
import type { ReconciledObject } from './switches.ts';

const nameOfDependent = (each: Dependent): string =>
  each.freeze ? `the frozen namespace ${each.name}` : nameOf(each);

/** A forecast reads these as they are now: they tell who set a field, and which taken fields the source has. */
const EVIDENCE = ['/metadata/managedFields', RECORD_POINTER];

/** Resumes played on copies, so that several can add up before any is written. */
export class ResumeSimulation {
  readonly #copies = new Map<string, JsonObject>();
  /** By switch. The last step on a switch has the last word. */
  readonly #warnings = new Map<string, string[]>();
  readonly #ended = new Map<string, ResumeStep>();
  /** The first step on each object. */
  readonly firstWrites: ResumeStep[] = [];

  play(reconciled: ReconciledObject, step: ResumeStep): void {
    const uid = uidOf(step.target);
    const key = `${uid} ${step.id}`;
    if (this.#ended.has(key)) return;
    const before = this.#copies.get(uid) ?? step.target;
    const plan = planResume(before, step.id, step.definition, step);
    if (!this.#copies.has(uid)) this.firstWrites.push(step);
    this.#copies.set(uid, withServerState(plan.manifest, before));
    this.#warnings.set(key, plan.warnings);
    if (!plan.ends) return;
    this.#ended.set(key, step);
    const others = (recordedOn(before).get(step.id)?.for ?? []).filter(
      (each) => each.uid !== uidOf(reconciled.object),
    );
    if (!step.only && others.length > 0)
      this.#warnings.set(key, [
        ...plan.warnings,
        `This pause also protects ${others.map(nameOfDependent).join(', ')}.`,
      ]);
    for (const parent of parentSteps(reconciled, step)) this.play(reconciled, parent);
  }

  get ended(): ResumeStep[] {
    return [...this.#ended.values()];
  }

  get outcome(): Pick<ResumePreview, 'lifts' | 'warnings'> {
    return {
      lifts: this.ended.map(({ id, target }) => ({ id, on: refOf(target) })),
      warnings: [...this.#warnings.values()].flat(),
    };
  }

  /** Takes a switch as off, because a reconciler will undo it. */
  undo(live: JsonObject, fields: string[]): void {
    const copy = this.#copies.get(uidOf(live)) ?? live;
    const without = fields.reduce((rest, field) => withValue(rest, fromPointer(field), undefined), copy);
    this.#copies.set(uidOf(live), without);
  }

  /** The object and its chain once all that was played is done. */
  after(reconciled: ReconciledObject): ReconciledObject {
    return {
      ...reconciled,
      object: this.#resumed(reconciled.object),
      chain: reconciled.chain.map((link) =>
        link.object ? { ...link, object: this.#resumed(link.object) } : link,
      ),
    };
  }

  #resumed(live: JsonObject): JsonObject {
    const copy = this.#copies.get(uidOf(live));
    if (!copy) return live;
    return EVIDENCE.reduce(
      (all, field) => withValue(all, fromPointer(field), valueAtPointer(live, field)),
      copy,
    );
  }
}
