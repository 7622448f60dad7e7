FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/evalsite && /opt/evalsite/bin/pip install --no-cache-dir '/source[deploy]'

FROM python:3.11-slim
COPY --from=build /opt/evalsite /opt/evalsite
RUN useradd --create-home evalsite && install -d -o evalsite -m 700 /data /cache
ENV PATH=/opt/evalsite/bin:$PATH EVALSITE_HOME=/data XDG_CACHE_HOME=/cache PYTHONUNBUFFERED=1
USER evalsite
WORKDIR /data
VOLUME /data /cache
EXPOSE 8000
ENTRYPOINT ["evalsite"]
# Refuses to start until EVALSITE_URL names an https address.
CMD ["serve", "--host", "0.0.0.0"]
