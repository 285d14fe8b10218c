import type { Autoscaler } from '#core/api/actions.ts';
import type { KindRef, ObjectRef, Owner } from '#core/api/common.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { Deployed, Reading, Recipe } from '#core/source/recipe.ts';
import type { ApplicationType } from './application-type.ts';
import type { Deploy } from './deploy.ts';
import type { Forecaster } from './forecaster.ts';
import type { Hook } from './hook.ts';
import type { Controller } from './owner-reference.ts';
import type { Lookup, Parent, ParentRef } from './parent.ts';
import type { Switch } from './switch.ts';

/** What Kadastre knows of how one tool behaves. Each is a folder here, and a line in tools.ts. */
export interface Tool {
  reconcilers?: ReconcilerType[];
  /** Its kinds that control other objects through an ownerReference. */
  controllers?: Controller[];
  /** The labels and annotations in which it keeps track of an object. A comparison passes over them. */
  marks?: string[];
  /** Where an object has several, the first is preferred. */
  switches?: Switch[];
  /** The label or annotation with which its users say that an object must never be deleted. */
  keepMark?: { key: string; value: string };
  /** Options in a comma-separated annotation that spare an object only when its bundle is pruned, or deleted. */
  spareOptions?: { key: string; value: string; from: ('prune' | 'deletion')[] }[];
  /** What its annotations make of a manifest in a bundle, if they make it a hook. */
  hookOf?: (manifest: JsonObject) => Hook | undefined;
  finalizers?: Finalizer[];
  /** Its kinds that replace their Pods when `spec.template` changes, as "apps/Deployment". */
  rollingKinds?: string[];
}

/** What the page calls a tool's parts. Each is a names.ts in the tool's folder, and a line in the names.ts here. */
export interface Names {
  managers: Manager[];
  /** Its kinds in the sidebar, as "Kind.group", under each heading. */
  sidebar?: Record<string, string[]>;
}

/** One way in which a tool reconciles objects. Flux has two: Kustomizations and HelmReleases. */
export interface ReconcilerType {
  /** A deployer applies a source (Git, a chart, a file), a controller is named by an ownerReference. */
  role: 'deployer' | 'controller' | 'autoscaler';
  /** For an autoscaler: the fields that bound the replicas, each with its value when it is not set. */
  limits?: Pick<Autoscaler, 'min' | 'max'>;
  /** The kinds of the reconciler itself. */
  kinds: KindRef[];
  /** The reconciler is not an API object, so there is nothing to read or to link to. */
  objectless?: true;
  application?: ApplicationType;

  /** The reconciler that the object's labels, annotations or owners name. */
  find?: (object: JsonObject) => ParentRef | undefined;
  /** Reads what `find` named, where a plain GET is not enough. */
  read?: (named: ParentRef, object: JsonObject, lookup: Lookup) => Promise<JsonObject[]>;
  /** Where no mark leads to the reconciler: those of one kind that name the object. */
  search?: (kind: KindRef, object: JsonObject, lookup: Lookup) => Promise<JsonObject[]>;
  /** A test of the metadata that spares most objects the `search`. */
  suspects?: (object: JsonObject) => boolean;
  /** It writes through this other type, whose marks on the object then name no reconciler of their own. */
  through?: ReconcilerType;
  /** Reads the object that holds its settings, which the forecast finds in `Parent.settings`. */
  readSettings?: (reconciler: JsonObject, lookup: Lookup) => Promise<JsonObject>;
  /** For a kind that can run in a management cluster: whether this one applies to another cluster. */
  appliesRemotely?: (reconciler: JsonObject) => boolean;
  /** The objects that it writes, by its own account. Nothing if it has not listed them. */
  members?: (reconciler: JsonObject) => ObjectRef[] | undefined;
  /** Whether the object is a member, where its marks do not spell out the reconciler's name. */
  isMember?: (reconciler: JsonObject, object: JsonObject) => boolean;
  /** A label selector that narrows the search for members that it has not listed. */
  memberSelector?: (reconciler: ObjectRef) => string;
  /** How it makes its objects from its source. Fails, saying what to do, for a source that cannot be rendered here. */
  recipe?: (reconciler: JsonObject, lookup: Lookup) => Promise<Recipe>;
  /** What it does to a rendered object just before it applies it. */
  normalise?: (manifest: JsonObject) => JsonObject;
  /** What one of its reconcilers reads of the repository that `known` is deployed from, its own folder first. */
  reads?: (reconciler: JsonObject, known: Deployed) => Reading[];
  /** Its past runs, newest first, as its status lists them. */
  deploys?: (reconciler: JsonObject) => Deploy[];
  /** The same from where it keeps what each run applied. If that can be read, it is shown in place of `deploys`. */
  readDeploys?: (reconciler: JsonObject, lookup: Lookup) => Promise<Deploy[]>;

  /** The field manager under which it applies. */
  manager?: string;
  /** In place of `manager`, where it has no fixed name. */
  writesAs?: (owner: Owner) => boolean;
  /** Whether what it wrote by Update counts as its source, although that may include defaults. */
  keepsUpdates?: (reconciler: JsonObject) => boolean;
  /** It may apply client-side, which leaves a copy of the manifest in an annotation. */
  clientSide?: true;
  /** The annotation in which it keeps that copy gzipped and in Base64, if it does not use kubectl's. */
  packedManifest?: string;
  /** What messages call its source, if not by the reconciler's name. */
  sourceName?: string;
  /** What messages call one run of it, if not a "run". */
  runName?: string;
  /** The field in which the reconciler says how often it runs, as a JSON Pointer. */
  interval?: string;
  /** An annotation of the reconciler that makes it run at once when its value changes. */
  wakeAnnotation?: string;

  forecaster: Forecaster;
  /** If it overwrites this field of the object whoever owns it: the setting that would exempt the field. */
  overwritesUnless?: (parent: Parent, object: JsonObject, pointer: string) => string | undefined;
  /** Whether it removes this field of the object because kubectl set it. */
  strips?: (parent: Parent, object: JsonObject, pointer: string) => boolean;
  /** The other reconcilers that come to a halt at the next commit while this one is paused. */
  stalls?: (reconciler: JsonObject, lookup: Lookup) => Promise<ObjectRef[]>;
  /** Those of the candidates that are deleted along with the reconciler. */
  prunes?: (reconciler: JsonObject, candidates: JsonObject[]) => JsonObject[];
}

/** A field manager, and what to call it. */
export interface Manager {
  manager: string;
  /** `manager` is only the start of the name. */
  isPrefix?: true;
  /** The description holds only for writes through this subresource. */
  subresource?: string;
  name: string;
  about: string;
  /** Its claims are someone's manual changes. */
  person?: true;
  /** It puts its fields back, so it is named first among a field's owners. */
  reconciles?: true;
  /** Operators meet it so often that no other owner gets this one of the theme's 14 colours. Few are spare. */
  colour?: number;
  /** The one field that it writes, as a JSON Pointer. */
  onlyField?: string;
  /** The id of the one switch that stops it, and that stops no other manager. */
  onlySwitch?: string;
}

/** A finalizer that deletes more than any list of objects shows. */
export interface Finalizer {
  kind: string;
  /** The start of its name. */
  finalizer: string;
  warning: string;
}
