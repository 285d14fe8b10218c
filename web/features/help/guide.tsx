import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'react-router';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { fieldUrl, objectUrl } from '#web/api/links.ts';
import { useObject } from '#web/api/object.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { Button } from '#web/ui/button.tsx';
import styles from './help.module.css';

const CHECKOUT = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'checkout' };
const IMAGE = ['f:spec', 'f:template', 'f:spec', 'f:containers', 'k:{"name":"api"}', 'f:image'];
const IMAGE_POINTER = '/spec/template/spec/containers/0/image';

const STEPS = [
  {
    title: 'Edit what Flux manages',
    text: 'Change the image’s tag. In the review, choose Take from Flux, then Apply without pausing.',
  },
  {
    title: 'Watch it be reverted',
    text: 'The review warned you: within ten seconds Flux puts Git’s tag back.',
  },
  {
    title: 'Reverted. Now make it last',
    text: 'Change the tag again and take it. This time choose Pause Flux for this object, then apply.',
  },
  { title: 'Now it holds', text: 'Flux leaves this one object alone. Choose Resume Flux to hand it back.' },
  {
    title: 'That is the whole loop',
    text: 'Next, find a forgotten edit under Manual changes, or press ? for the keys.',
  },
];

/** The step follows from the cluster, so the guide is right whichever way the user got there. */
function useStep(context: string): number {
  const { data: view } = useObject(context, CHECKOUT);
  const paused = useReconcilers(context, CHECKOUT).data?.switches.some(({ pause }) => pause) ?? false;
  const owners = view?.fields.find(({ pointer }) => pointer === IMAGE_POINTER)?.owners ?? [];
  const edited = owners.some(({ manager }) => manager === EDIT_MANAGER);

  const [step, setStep] = useState(0);
  const reached = edited ? (paused ? 3 : 1) : step === 1 ? 2 : 0;
  const next = step === 3 && !paused ? 4 : Math.max(step, reached);
  if (next !== step) setStep(next);
  return next;
}

export function Guide({ context, onDismiss }: { context: string; onDismiss: () => void }): ReactNode {
  const step = useStep(context);
  const finished = step === STEPS.length - 1;
  const away = useLocation().pathname !== objectUrl(context, CHECKOUT);
  return (
    <aside className={styles.guide} aria-label="Guide">
      <span className={styles.progress}>{finished ? 'Done' : `${step + 1} of ${STEPS.length - 1}`}</span>
      <p aria-live="polite">
        <strong>{STEPS[step]?.title}.</strong>{' '}
        {away && step === 0
          ? 'In two minutes, see an edit get reverted, and make it last.'
          : STEPS[step]?.text}
      </p>
      {!finished && (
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
