import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useLocation } from 'react-router';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { fieldUrl, objectUrl } from '#web/api/links.ts';
import { useObject } from '#web/api/object.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { useOpenBranch } from '#web/api/sandbox.ts';
import { useIsSourceRead } from '#web/api/source.ts';
import { MergeButton } from '#web/shared/commit/merge-button.tsx';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
import { Button } from '#web/ui/button.tsx';
import styles from './help.module.css';

const CHECKOUT = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'checkout' };
const IMAGE = ['f:spec', 'f:template', 'f:spec', 'f:containers', 'k:{"name":"api"}', 'f:image'];
const IMAGE_POINTER = '/spec/template/spec/containers/0/image';

const STEPS = {
  edit: {
    title: 'Edit what Flux manages',
    text: 'Change the image’s tag. In the review, choose Take from Flux, then Apply without pausing.',
  },
  watch: {
    title: 'Watch it be reverted',
    text: 'The review warned you: within ten seconds Flux puts Git’s tag back.',
  },
  pause: {
    title: 'Reverted. Now make it last',
    text: 'Change the tag again and take it. This time choose Pause Flux for this object, then apply.',
  },
  commit: {
    title: 'Now it holds',
    text: 'Flux leaves this one object alone. Put the new tag into Git: choose Commit this fix, and push.',
  },
  merge: {
    title: 'The fix is on a branch',
    text: 'A teammate would now review its pull request. Here you merge it yourself.',
  },
  land: {
    title: 'Merged',
    text: 'Once Flux has fetched it, the pause ends by itself if you asked for that. Otherwise choose Resume Flux for this object.',
  },
  done: {
    title: 'That is the whole loop',
    text: 'Next, find a forgotten edit under Manual changes, or press ? for the keys.',
  },
};

type Step = keyof typeof STEPS;

const ORDER = Object.keys(STEPS) as Step[];

/** For a sandbox with no repository. */
const WITHOUT_GIT = 'Flux leaves this one object alone. To hand it back, choose Resume Flux for this object.';

interface Progress {
  edited: boolean;
  paused: boolean;
  branch?: string;
}

/** The step follows from the cluster and the repository, so the guide is right whichever way the user got there. */
function nextStep(step: Step, { edited, paused, branch }: Progress): Step {
  const isHeld = ORDER.indexOf(step) >= ORDER.indexOf('commit');
  if (isHeld && (!paused || step === 'done')) return 'done';
  if (isHeld) return branch ? 'merge' : step === 'merge' ? 'land' : step;
  if (edited) return paused ? 'commit' : step === 'edit' ? 'watch' : step;
  return step === 'watch' ? 'pause' : step;
}

function useProgress(context: string, hasGit: boolean): Progress {
  const { data: view } = useObject(context, CHECKOUT);
  const paused = useReconcilers(context, CHECKOUT).data?.switches.some(({ pause }) => pause) ?? false;
  const owners = view?.fields.find(({ pointer }) => pointer === IMAGE_POINTER)?.owners ?? [];
  const edited = owners.some(({ manager }) => manager === EDIT_MANAGER);
  return { edited, paused, branch: useOpenBranch(hasGit && paused) };
}

interface Props {
  context: string;
  onFinish: () => void;
  onDismiss: () => void;
}

export function Guide({ context, onFinish, onDismiss }: Props): ReactNode {
  const hasGit = useIsSourceRead(context, CHECKOUT);
  const progress = useProgress(context, hasGit);
  const [step, setStep] = useState<Step>('edit');
  const next = nextStep(step, progress);
  if (next !== step) setStep(next);
  useEffect(() => {
    if (step === 'done') onFinish();
  }, [step, onFinish]);

  const away = useLocation().pathname !== objectUrl(context, CHECKOUT);
  const index = ORDER.indexOf(step);
  const count = hasGit ? ORDER.indexOf('done') : ORDER.indexOf('merge');
  const { title, text } = STEPS[step];
  return (
    <aside className={styles.guide} aria-label="Guide">
      <span className={styles.progress}>{step === 'done' ? 'Done' : `${index + 1} of ${count}`}</span>
      <p aria-live="polite">
        <strong>{title}.</strong>{' '}
        {away && step === 'edit'
          ? 'In three minutes, see an edit get reverted, and make it last.'
          : step === 'commit' && !hasGit
            ? WITHOUT_GIT
            : text}
      </p>
      {step === 'commit' && hasGit && (
        <CommitButton
          size="small"
          variant="primary"
          fix={{ context, objects: [{ ref: CHECKOUT, fields: [IMAGE_POINTER] }] }}
        />
      )}
      {step === 'merge' && progress.branch && (
        <MergeButton key={progress.branch} size="small" branch={progress.branch} />
      )}
      {step !== 'done' && (
        <Button asChild size="small" variant={away ? 'primary' : 'default'}>
          <Link to={fieldUrl(context, CHECKOUT, IMAGE)}>{away ? 'Open checkout' : 'Go to the image'}</Link>
        </Button>
      )}
      <Button variant="ghost" size="small" iconOnly aria-label="Dismiss the guide" onClick={onDismiss}>
        <X />
      </Button>
    </aside>
  );
}
