using Harness.Mutation;

namespace Harness;

/// <summary>The changed files of the product, as they were and as they are.</summary>
record DeletedCode(SourceFile[] Before, SourceFile[] After)
{
    record Declaration(SyntaxNode Node, string Owner, string Name, string Code)
    {
        public string Key => $"{Owner}.{Name}({string.Join(',', Signature)})";

        IEnumerable<object?> Signature => Node switch
        {
            OperatorDeclarationSyntax op => [op.OperatorToken, .. TypesOf(op.ParameterList)],
            ConversionOperatorDeclarationSyntax conversion => [conversion.Type, .. TypesOf(conversion.ParameterList)],
            BaseMethodDeclarationSyntax method => TypesOf(method.ParameterList),
            IndexerDeclarationSyntax indexer => TypesOf(indexer.ParameterList),
            _ => [],
        };

        public string[] Parameters => [.. (Node as BaseMethodDeclarationSyntax)?.ParameterList.Parameters.Select(one => one.Identifier.ValueText) ?? []];

        static IEnumerable<TypeSyntax?> TypesOf(BaseParameterListSyntax list) => list.Parameters.Select(one => one.Type);
    }

    /// <summary>
    /// The names of the types, members and overloads that are gone, and "Export(legacy)" for a parameter that a method
    /// or a constructor lost. What was renamed or moved is not gone.
    /// </summary>
    public IEnumerable<string> Names()
    {
        SyntaxTree[] before = [.. Before.Select(file => file.Parse())], after = [.. After.Select(file => file.Parse())];
        Declaration[] old = [.. before.SelectMany(DeclaredIn)], now = [.. after.SelectMany(DeclaredIn)];
        var added = now.ExceptBy(old.Select(one => one.Key), one => one.Key).ToArray();
        var members = after.SelectMany(Member.In).ToList();
        var history = new History([.. before.SelectMany(Member.In)], members);
        var continued = members.Select(member => history.Of(member).Old).OfType<Member>().ToArray();
        var missing = old.ExceptBy(now.Select(one => one.Key), one => one.Key).ToArray();
        var shortened =
            from gone in missing
            let successors = added.Where(one => one.Name == gone.Name).ToArray()
            where successors.Length > 0 && successors.All(one => one.Parameters.Length < gone.Parameters.Length)
            from parameter in gone.Parameters.Except(successors.SelectMany(one => one.Parameters))
            select $"{(gone.Node is ConstructorDeclarationSyntax ? gone.Owner : gone.Name)}({parameter})";
        return missing
            .Where(gone => !added.Any(one => one.Name == gone.Name || one.Code == gone.Code))
            .Where(gone => !continued.Any(member => gone.Node.Contains(member.Declaration)))
            .Select(gone => gone.Name).Concat(shortened).Distinct();
    }

    static IEnumerable<Declaration> DeclaredIn(SyntaxTree tree) =>
        from member in tree.GetRoot().All<MemberDeclarationSyntax>()
        let parameters = (member as RecordDeclarationSyntax)?.ParameterList?.Parameters ?? []
        from node in member is BaseFieldDeclarationSyntax field ? field.Declaration.Variables : parameters.Prepend<SyntaxNode>(member)
        let owner = node is BaseTypeDeclarationSyntax ? "" : node.FirstAncestorOrSelf<BaseTypeDeclarationSyntax>()?.Identifier.ValueText ?? ""
        from name in NamesOf(node, owner)
        select new Declaration(node, owner, name, string.Join(' ', node.DescendantTokens().Where(token => token.ValueText != name)));

    /// <summary>A member that callers use without a name goes by its type and its kind.</summary>
    static IEnumerable<string> NamesOf(SyntaxNode node, string owner) => node switch
    {
        ConstructorDeclarationSyntax => [$"{owner} constructor"],
        ConversionOperatorDeclarationSyntax => [$"{owner} conversion"],
        IndexerDeclarationSyntax => [$"{owner} indexer"],
        OperatorDeclarationSyntax => [$"{owner} operator"],
        _ => node.ChildTokens().Where(token => token.IsKind(SyntaxKind.IdentifierToken)).Select(token => token.ValueText),
    };
}
