import type { RequestHandler } from 'express';
import helmet from 'helmet';

const SELF = ["'self'"];
const NONE = ["'none'"];

export function securityHeaders(): RequestHandler {
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: NONE,
        scriptSrc: SELF,
        workerSrc: SELF,
        connectSrc: SELF,
        fontSrc: SELF,
        // Monaco writes style elements, and draws its error squiggles with data: images.
        styleSrc: [...SELF, "'unsafe-inline'"],
        imgSrc: [...SELF, 'data:'],
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
      },
    },
    xFrameOptions: { action: 'deny' },
    // Whether a name is always HTTPS is for the proxy that adds TLS to say.
    strictTransportSecurity: false,
  });
}
