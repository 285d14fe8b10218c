import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { NextStep } from '#core/api/health.ts';
import { Button } from '#web/ui/button.tsx';
import { linkOfStep } from './step-link.ts';

/** A button for each thing to do about a problem. Each is a link, and changes nothing by itself. */
export function NextSteps({ context, steps }: { context: string; steps: NextStep[] }): ReactNode {
  return steps.map((step) => {
    const { label, to } = linkOfStep(context, step);
    return (
      <Button key={to} asChild size="small">
        <Link to={to} title={`${step.object.kind} ${step.object.name}`}>
          {label}
        </Link>
      </Button>
    );
  });
}
