FROM node:22-slim AS build
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

# The build is one bundle, so the image needs no node_modules.
FROM node:22-slim
COPY --from=build /src/dist /app
# By number, so that Kubernetes can check runAsNonRoot.
USER 1000:1000
EXPOSE 8080
ENTRYPOINT ["node", "/app/kadastre.js"]
CMD ["--team", "--host=0.0.0.0", "--port=8080"]
